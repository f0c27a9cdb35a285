// The stages for a call, and the regions that go by the person mask, at both depths.
#include "tests/reference/studio.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>
#include <thread>

#include "filters/stages/framing.hpp"
#include "tests/filters/with_runner.hpp"
#include "tests/reference/pointwise.hpp"

namespace filterscope::test {
namespace {

class Studio : public WithRunner {
 protected:
  static constexpr Size kSize{131, 97};

  // A picture at each depth, with how near a result must come, in levels.
  static std::array<std::pair<Image, double>, 2> scenes() {
    return {{{reference::noisy_scene(kSize, 1), 1},
             {reference::deepened(reference::noisy_scene(kSize, 1), 1), 0.1}}};
  }

  // A disc with a soft edge, in every channel.
  static Image disc() {
    return reference::paint(kSize, [](int x, int y) {
      const std::uint8_t cover = to_level(80 * (30 - std::hypot(x - 60.0F, y - 50.0F)));
      return Rgba{cover, cover, cover, cover};
    });
  }

  Frame frame_of(const Image& picture, std::vector<Box> boxes = {}) {
    const Image cover = disc();
    std::vector<std::uint8_t> bytes(kSize.width * kSize.height);
    for (int i = 0; i < kSize.width * kSize.height; ++i)
      bytes[i] = cover.view()(i % kSize.width, i / kSize.width).r;
    const Plane<std::uint8_t> mask(backend(), kSize);
    queue().copy(bytes_of(MaskView{bytes.data(), kSize.width, kSize.height, kSize.width}),
                 bytes_of(mask.view()));
    Frame frame{.image = to_backend(picture), .annotations = {std::move(boxes)}};
    frame.set_person({Mask{mask.view(), mask.owner()}});
    return frame;
  }

  Image run(const std::vector<std::string>& stages, const Frame& frame) {
    return from_backend(Runner(backend()).run(parse_pipeline(stages), frame).frame.image);
  }

  // `inside` on the disc, and `outside` round it.
  static reference::ExactImage by_disc(const auto& inside, const auto& outside) {
    const Image cover = disc();
    return reference::exact_image(kSize, [&](int x, int y) {
      reference::ExactPixel pixel = outside(x, y);
      for (int c = 0; c < 4; ++c)
        pixel[c] = std::lerp(pixel[c], inside(x, y)[c], cover.view()(x, y).r / 255.0);
      return pixel;
    });
  }

  static Box face_at(float x, float y, float side) {
    Box face{x, y, side, side};
    face.name = "face";
    return face;
  }

  // A face before a wall, with each channel's light multiplied by a gain.
  static Image sitter(std::array<double, 3> gains, Rgba wall = {190, 190, 185, 255}) {
    return reference::paint(kSize, [&](int x, int y) {
      const Rgba p = disc_has(x, y) ? Rgba{190, 145, 125, 255} : wall;
      const auto lit = [&](int c, int level) {
        return to_level(static_cast<float>(level * std::pow(gains[c], 1 / 2.2)));
      };
      return Rgba{lit(0, p.r), lit(1, p.g), lit(2, p.b), 255};
    });
  }
  static bool disc_has(int x, int y) { return std::hypot(x - 60, y - 50) < 30; }
};
ON_EACH_BACKEND(Studio);

TEST_P(Studio, SharpenMatchesItsDefinition) {
  for (const auto& [in, levels] : scenes())
    EXPECT_TRUE(within(1.5 * levels, run({"sharpen:amount=1.5:radius=4:threshold=2"}, frame_of(in)),
                       reference::sharpen(in, 1.5, 4, 2)));
}

TEST_P(Studio, LightMatchesItsDefinition) {
  for (const auto& [in, levels] : scenes()) {
    EXPECT_TRUE(
        within(levels,
               run({"light:auto=0:exposure=0.7:contrast=1.2:saturation=0.6:temperature=-0.4"},
                   frame_of(in)),
               reference::light(in, {0.7, 1.2, 0.6, -0.4})));
    EXPECT_TRUE(within(0, run({"light:auto=0"}, frame_of(in)), in));
  }
}

TEST_P(Studio, LightMendsADarkOrangePictureAndLeavesAGoodOne) {
  const std::vector face{face_at(0.46F, 0.52F, 0.4F)};
  const Image good = sitter({1, 1, 1});
  EXPECT_TRUE(within(0, run({"light"}, frame_of(good, face)), good));
  const Image orange_wall = sitter({1, 1, 1}, {220, 150, 70, 255});
  EXPECT_TRUE(within(6, run({"light"}, frame_of(orange_wall, face)), orange_wall));
  const Image mended = run({"light"}, frame_of(sitter({0.15, 0.1, 0.05}), face));
  const Rgba wall = mended.view()(5, 5);
  EXPECT_NEAR(mended.view()(60, 50).g, 145, 25);
  EXPECT_NEAR(wall.r, wall.b, 20);
}

TEST_P(Studio, StagesWaitForALateMaskButDoNotCountThatTime) {
  const Image picture = reference::noisy_scene(kSize, 1);
  for (const char* stage : {"background", "light", "gray:region=scene", "follow"}) {
    const Frame ready = frame_of(picture, {face_at(0.46F, 0.52F, 0.1F)});
    Frame late = ready;
    Seconds waited{0};
    late.pending_person = std::async(std::launch::deferred, [&] {
      const Clock::time_point began = Clock::now();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      waited = Clock::now() - began;
      return ready.person();
    });
    Runner runner(backend());
    const Clock::time_point began = Clock::now();
    const RunResult result = runner.run(parse_pipeline(std::vector<std::string>{stage}), late);
    const Seconds busy = Clock::now() - began - waited;
    EXPECT_GT(waited.count(), 0) << stage;
    EXPECT_LE(result.stages.at(0).milliseconds, 1000 * busy.count()) << stage;
    EXPECT_TRUE(within(0, from_backend(result.frame.image), run({stage}, ready))) << stage;
  }
}

TEST_P(Studio, LightMetersOnAFaceAgainstAWindow) {
  const Image backlit = reference::paint(kSize, [](int x, int y) {
    return disc_has(x, y) ? Rgba{70, 52, 45, 255} : Rgba{240, 240, 240, 255};
  });
  Frame frame = frame_of(backlit);
  frame.set_person({});
  EXPECT_TRUE(within(0, run({"light"}, frame), backlit));
  frame.annotations.boxes = {face_at(0.46F, 0.52F, 0.4F)};
  const Image lifted = run({"light"}, frame);
  EXPECT_GT(lifted.view()(60, 50).g, 80);
  EXPECT_GE(lifted.view()(5, 5).g, 240);
}

TEST_P(Studio, LightDoesNotPumpAndFollowsALampSmoothly) {
  Runner runner(backend());
  const Pipeline pipeline{parse_stage("light")};
  const auto stops_at = [&, frame = frame_of(sitter({1, 1, 1}))](int index, double gain) {
    Frame now = frame;
    now.image = to_backend(sitter({gain, gain, gain}));
    now.time = {index, index};
    return std::stod(runner.run(pipeline, now).stages.front().report.remark);
  };
  const double first = stops_at(0, 0.1);
  for (int index = 1; index < 20; ++index)
    ASSERT_EQ(stops_at(index, index % 6 < 3 ? 0.09 : 0.11), first);
  double last = first;
  for (int index = 20; index < 110; ++index) {
    const double stops = stops_at(index, 0.04);
    ASSERT_NEAR(stops, std::exchange(last, stops), 0.11);
    ASSERT_EQ(stops_at(index, 0.04), stops) << "filtered again";
  }
  EXPECT_NEAR(last, first + 1.3, 0.25);
  EXPECT_LT(stops_at(110, 1), 2);
  for (int index = 111; index < 200; ++index) stops_at(index, 1);
  EXPECT_TRUE(within(
      0,
      from_backend(runner.run(pipeline, {to_backend(sitter({1, 1, 1})), Alpha::opaque, {200, 200}})
                       .frame.image),
      sitter({1, 1, 1})));
}

TEST_P(Studio, TheBlurredBackgroundMatchesItsDefinition) {
  for (const auto& [in, levels] : scenes()) {
    for (const int radius : {5, 20}) {
      EXPECT_TRUE(within(2 * levels,
                         run({fmt::format("background:radius={}", radius)}, frame_of(in)),
                         reference::blur_background(in, disc(), radius)))
          << radius;
    }
  }
}

TEST_P(Studio, ThePersonsColoursDoNotBleedIntoTheRoom) {
  const Image red_on_blue = reference::paint(kSize, [](int x, int y) {
    return disc_has(x, y) ? Rgba{255, 0, 0, 255} : Rgba{0, 0, 255, 255};
  });
  const Image result = run({"background:radius=24"}, frame_of(red_on_blue));
  for (int x = 90; x < kSize.width; ++x) ASSERT_LE(result.view()(x, 50).r, 2) << x;
}

TEST_P(Studio, TheRoomBecomesAColourABackdropOrNothing) {
  for (const auto& [in, levels] : scenes()) {
    const reference::LevelView person = in;
    Frame frame = frame_of(in);
    EXPECT_TRUE(
        within(levels, run({"background:color=10ff80"}, frame), by_disc(person, [](int, int) {
                 return reference::ExactPixel{16, 255, 128, 255};
               })));
    const Image backdrop = filtered("gray", in, {});
    frame.backdrops["a.png"] = {to_backend(backdrop)};
    EXPECT_TRUE(within(levels, run({"background:file=a.png"}, frame),
                       by_disc(person, reference::LevelView(backdrop))));

    const Frame cut =
        Runner(backend()).run({parse_stage("background:mode=transparent")}, frame).frame;
    const Image pixels = from_backend(cut.image);
    EXPECT_EQ(cut.alpha, Alpha::translucent);
    EXPECT_EQ(reference::LevelView(pixels)(60, 50), person(60, 50));
    EXPECT_EQ(reference::LevelView(pixels)(5, 5), reference::ExactPixel{});
  }
}

TEST_P(Studio, AnyStageTakesThePersonOrTheScene) {
  for (const auto& [in, levels] : scenes()) {
    EXPECT_TRUE(within(levels, run({"gray:region=person"}, frame_of(in)),
                       by_disc(reference::gray(in), reference::LevelView(in))));
    EXPECT_TRUE(within(levels, run({"gray:region=scene"}, frame_of(in)),
                       by_disc(reference::LevelView(in), reference::gray(in))));
  }
}

TEST_P(Studio, WithNoMaskEverythingIsHidden) {
  const Image in = reference::noisy_scene(kSize, 1);
  const Frame frame{to_backend(in)};
  for (const char* stage : {"gray:region=person", "gray:region=scene"})
    EXPECT_TRUE(within(1, run({stage}, frame), reference::gray(in)));
  EXPECT_TRUE(within(0, run({"background:color=102030"}, frame),
                     reference::flat_picture(kSize, {16, 32, 48, 255})));
  EXPECT_TRUE(
      within(0, run({"background:mode=transparent"}, frame), reference::flat_picture(kSize, {})));
  for (const char* stage : {"background:radius=20", "background:mode=image:radius=20"})
    EXPECT_TRUE(within(1, run({stage}, frame),
                       reference::blur_background(in, reference::flat_picture(kSize, {}), 20)));
}

TEST_P(Studio, FollowZoomsAndTakesTheBoxesAndTheMaskAlong) {
  for (const auto& [in, levels] : scenes()) {
    const Frame frame = frame_of(in, {face_at(0.7F, 0.4F, 0.1F)});
    const RunResult result = Runner(backend()).run({parse_stage("follow")}, frame);
    const Viewport part = result.stages.front().report.viewport;
    EXPECT_FLOAT_EQ(part.width, 0.5);
    EXPECT_TRUE(within(levels, from_backend(result.frame.image), reference::zoom(in, part)));
    EXPECT_NEAR(result.frame.annotations.boxes.at(0).center_x, 0.5, 1e-5);
    EXPECT_NEAR(result.frame.annotations.boxes.at(0).width, 0.2, 1e-5);
    // The disc ends at column 90, which the zoom takes to 62.
    const Image cut = run({"follow", "background:mode=transparent"}, frame);
    EXPECT_EQ(reference::LevelView(cut)(50, 64)[3], 255);
    EXPECT_EQ(reference::LevelView(cut)(66, 64)[3], 0);
    EXPECT_TRUE(within(0, run({"follow:region=person", "background:mode=transparent"}, frame),
                       reference::flat_picture(kSize, {})));
  }
}

TEST_P(Studio, ReducingAveragesFineDetailAndIgnoresHiddenColours) {
  const Image stripes = reference::paint(kSize, [](int x, int y) {
    return y % 2 == 0 ? Rgba{0, 255, 0, 0}
                      : Rgba{static_cast<std::uint8_t>(x % 2 * 200), 0, 50, 255};
  });
  const auto in = to_backend(stripes), out = backend().acquire({19, 11});
  queue().dispatch([&](auto& context) {
    resample(in->view(), {0.2F, 0.2F, 0.6F, 0.6F}, out->view(), context);
  });
  EXPECT_TRUE(within(2, from_backend(out), reference::flat_picture({19, 11}, {100, 0, 50, 128})));
}

TEST(Framing, KeepsStillUntilTheSubjectReallyMovesAndThenGlides) {
  Framing framing;
  std::mt19937 random(1);
  const auto next = [&](float x) {
    const auto jitter = [&] { return std::uniform_real_distribution(-0.006F, 0.006F)(random); };
    const std::array faces{Box{x + jitter(), 0.4F + jitter(), 0.1F + jitter(), 0.15F + jitter()}};
    return framing.update(faces, 1.0F / 30, {});
  };
  const Viewport first = framing.update(std::array{Box{0.4F, 0.4F, 0.1F, 0.15F}}, std::nullopt, {});
  for (int frame = 0; frame < 90; ++frame)
    ASSERT_EQ(next(frame % 30 < 8 ? 0.6F : 0.42F), first) << frame;

  Viewport last = first;
  for (int frame = 0; frame < 150; ++frame) {
    const Viewport now = next(0.7F);
    ASSERT_NEAR(now.left, std::exchange(last, now).left + 0.008, 0.01) << frame;
  }
  EXPECT_NEAR(last.left + last.width / 2, 0.7, 0.02);
  for (int frame = 0; frame < 60; ++frame) ASSERT_EQ(next(0.7F), last);

  for (int frame = 0; frame < 60; ++frame) ASSERT_EQ(framing.update({}, 1.0F / 30, {}), last);
  for (int frame = 0; frame < 150; ++frame) last = framing.update({}, 1.0F / 30, {});
  EXPECT_EQ(last, Viewport{});
}

}  // namespace
}  // namespace filterscope::test
