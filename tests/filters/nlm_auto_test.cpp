// The `nlm` stage's automatic values, and its history.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "filters/runtime/runner.hpp"
#include "filters/runtime/stage_host.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/pixel_math.hpp"
#include "tests/reference/measures.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Size kSize{160, 128};

// A sky over textured ground. In the sky, from `left`, is a square that is brighter by `contrast`.
Image scene(float light = 0, int left = 0, float contrast = 0) {
  Image picture(kSize);
  fill_pixels(picture.view(), [&](int x, int y) {
    const bool is_square = x >= left && x < left + 32 && y >= 16 && y < 48;
    const double ground = 35 * std::sin(0.002 * x * x + y * 0.7) * std::cos(0.006 * y * y + x);
    const float level =
        light + (is_square ? contrast : 0) + static_cast<float>(y < 64 ? x * 0.1 : ground);
    return Rgba{to_level(100 + level), to_level(120 + level), to_level(140 + level), 255};
  });
  return picture;
}

double chosen(const RunResult& result, const std::string& key) {
  return std::get<double>(result.stages.back().report.chosen.at(key));
}

class NlmStage : public OnBackend {
 protected:
  // Each call with the same `runner` meets the same two stages, whose values it replaces.
  RunResult run(Runner& runner, const std::string& stage, const Image& clean, double sigma,
                std::int64_t index = 0, std::uint64_t segment = 0) {
    pipeline_[0].set("sigma", sigma);
    pipeline_[1].reset();
    const StageConfig wanted = parse_stage(stage);
    for (const auto& [key, value] : wanted.given()) pipeline_[1].set(key, value);
    return runner.run(pipeline_,
                      {.image = to_backend(clean), .time{.index = index}, .segment = segment});
  }

  RunResult run(const std::string& stage, const Image& clean, double sigma, int index = 0) {
    Runner runner(backend());
    return run(runner, stage, clean, sigma, index);
  }

  // The last of five frames, each of which is `clean_at(index)` with noise.
  template <typename CleanAt>
  Image after_clip(const std::string& stage, const CleanAt& clean_at) {
    Runner runner(backend());
    for (int i = 0; i < 4; ++i) run(runner, stage, clean_at(i), 20, i);
    return pixels(run(runner, stage, clean_at(4), 20, 4));
  }

  Image pixels(const RunResult& result) { return from_backend(result.frame.image); }
  static double psnr(const Image& a, const Image& b) { return reference::psnr(a.view(), b.view()); }

 private:
  Pipeline pipeline_{parse_stage("noise"), parse_stage("nlm")};
};
ON_EACH_BACKEND(NlmStage);

TEST_P(NlmStage, AutoBeatsEveryPlainStrength) {
  const Image clean = scene();
  for (const int sigma : {10, 25, 40}) {
    const double automatic = psnr(pixels(run("nlm:auto=1", clean, sigma)), clean);
    for (const double factor : {0.6, 0.8, 1.0, 1.3}) {
      const std::string plain = "nlm:search=7:strength=" + to_text(factor * sigma);
      EXPECT_GT(automatic, psnr(pixels(run(plain, clean, sigma)), clean)) << plain;
    }
  }
}

TEST_P(NlmStage, AutoLeavesACleanPictureAlone) {
  EXPECT_TRUE(within(1, pixels(run("nlm:auto=1", scene(), 0)), scene()));
  const Image tiny = reference::random_picture({3, 2}, 1);
  EXPECT_TRUE(within(0, pixels(run("nlm:auto=1", tiny, 0)), tiny));
}

TEST_P(NlmStage, AutoReportsExactlyWhatItUsedAndKeepsWhatWasGiven) {
  const RunResult automatic = run("nlm:auto=1:search=3:chroma=1", scene(), 20);
  std::string spelled = "nlm:search=3:chroma=1";
  std::vector<std::string> keys;
  for (const auto& [key, value] : automatic.stages.back().report.chosen) {
    spelled += ":" + key + "=" + to_text(value);
    keys.push_back(key);
  }
  EXPECT_THAT(keys, ElementsAre("falloff", "motion", "noise", "patch", "strength"));
  EXPECT_TRUE(within(0, pixels(run(spelled, scene(), 20)), pixels(automatic)));
  EXPECT_THAT(automatic.stages.back().report.remark, testing::MatchesRegex("noise (19|20|21)\\.."));
  EXPECT_THAT(run("nlm", scene(), 20).stages.back().report.chosen, IsEmpty());
}

TEST_P(NlmStage, AutoIsSteadyWhileTheNoiseWavers) {
  Runner runner(backend());
  const Image clean = scene();
  double before = chosen(run(runner, "nlm:auto=1", clean, 10), "strength");
  for (int i = 1; i < 12; ++i) {
    const double sigma = i % 4 == 0 ? 14 : 10;
    const RunResult first = run(runner, "nlm:auto=1", clean, sigma, i);
    EXPECT_NEAR(chosen(first, "strength"), before, 0.05 * before) << i;
    EXPECT_TRUE(within(0, pixels(run(runner, "nlm:auto=1", clean, sigma, i)), pixels(first)));
    before = chosen(first, "strength");
  }
}

TEST_P(NlmStage, AutoFollowsAtOnceAnotherSceneASeekOrAChangeUpstream) {
  const Image clean = scene();
  Runner runner(backend());
  const auto is_as_if_first = [&](double sigma, int index, std::uint64_t segment) {
    return chosen(run(runner, "nlm:auto=1", clean, sigma, index, segment), "strength") ==
           chosen(run("nlm:auto=1", clean, sigma, index), "strength");
  };
  EXPECT_TRUE(is_as_if_first(5, 0, 0));
  EXPECT_TRUE(is_as_if_first(25, 1, 0));
  EXPECT_FALSE(is_as_if_first(20, 2, 0));
  EXPECT_TRUE(is_as_if_first(22, 2, 0));
  EXPECT_TRUE(is_as_if_first(18, 3, 1));
}

TEST_P(NlmStage, HistoryGainsOnAStillScene) {
  const auto still = [](int) { return scene(); };
  for (const std::string stage : {"nlm:auto=1", "nlm:strength=16"}) {
    EXPECT_GT(psnr(after_clip(stage + ":history=4", still), scene()),
              psnr(after_clip(stage, still), scene()) + 1.5)
        << stage;
  }
}

// The mean error of the brightness, in a square.
double bias(const Image& actual, const Image& clean, int left, int top, int side) {
  double sum = 0;
  for (int y = top; y < top + side; ++y) {
    for (int x = left; x < left + side; ++x) {
      const Rgba is = actual.view()(x, y);
      const Rgba due = clean.view()(x, y);
      sum += is.r + is.g + is.b - due.r - due.g - due.b;
    }
  }
  return sum / (3 * side * side);
}

TEST_P(NlmStage, HistoryLeavesNoGhost) {
  const auto ghost = [&](const std::string& stage, float contrast) {
    const auto leaving = [&](int i) { return scene(0, i < 4 ? 32 : 112, contrast); };
    return std::abs(bias(after_clip(stage, leaving), leaving(4), 36, 20, 24));
  };
  EXPECT_LT(ghost("nlm:strength=20:history=4", 60), 1.5);
  for (const float contrast : {10.0F, 20.0F, 60.0F}) {
    EXPECT_LT(ghost("nlm:auto=1:history=4", contrast), 1.5) << contrast;
  }
  EXPECT_GT(ghost("nlm:auto=1:history=4:motion=0", 10), 3);  // Patches alone miss a faint thing.
}

TEST_P(NlmStage, HistoryDoesNotLagBehindTheLight) {
  const auto dawn = [](int i) { return scene(3.0F * static_cast<float>(i)); };
  const Image result = after_clip("nlm:auto=1:history=4", dawn);
  EXPECT_NEAR(bias(result, dawn(4), 0, 0, 128), 0, 0.5);
  EXPECT_GT(psnr(result, dawn(4)), psnr(after_clip("nlm:auto=1", dawn), dawn(4)) + 1.5);
}

TEST_P(NlmStage, HistoryStartsAfreshAtASeekOrAChangeOfSize) {
  const std::string stage = "nlm:search=1:strength=30:history=2";
  Runner runner(backend());
  const auto is_as_if_first = [&](const Image& clean, int index, std::uint64_t segment) -> bool {
    return within(0, pixels(run(runner, stage, clean, 20, index, segment)),
                  pixels(run(stage, clean, 20, index)));
  };
  EXPECT_TRUE(is_as_if_first(scene(), 5, 0));
  EXPECT_TRUE(is_as_if_first(scene(), 5, 0));
  EXPECT_FALSE(is_as_if_first(scene(), 6, 0));
  EXPECT_TRUE(is_as_if_first(scene(), 2, 0));
  EXPECT_TRUE(is_as_if_first(scene(), 3, 1));
  EXPECT_TRUE(is_as_if_first(reference::noisy_scene({31, 17}, 1), 4, 1));
}

TEST_P(NlmStage, ASweepOfHistoryGivesWhatEachValueWouldAlone) {
  const auto stage = [](int history) {
    return "nlm:search=1:strength=30:motion=3:history=" + std::to_string(history);
  };
  const Image clean = scene();
  Runner swept(backend());
  for (int i = 0; i < 4; ++i) {
    for (const int history : {0, 4, 1}) run(swept, stage(history), clean, 20, i);
  }
  for (const int history : {0, 2, 4, 1}) {
    EXPECT_TRUE(within(0, pixels(run(swept, stage(history), clean, 20, 4)),
                       after_clip(stage(history), [](int) { return scene(); })));
  }
}

TEST_P(NlmStage, TheHistoryOverwritesItsImagesInPlace) {
  static std::set<const Image*> images;
  struct Observer final : Stage {
    void run(const StageCall& call) override {
      images.insert(call.earlier.begin(), call.earlier.end());
      EXPECT_EQ(call.alpha == Alpha::translucent, call.frame.time.index / 5 == 2);
    }
  };
  StageType type = parse_stage("nlm").type();
  type.create = create_stage<Observer>;
  StageConfig config(type);
  config.set("history", 4.0);
  StageReport report;
  StageHost host;
  images.clear();
  Frame frame{to_backend(reference::random_picture({16, 16}, 1))};
  for (; frame.time.index < 1'000; ++frame.time.index) {
    frame.alpha = frame.time.index == 10 ? Alpha::translucent : Alpha::opaque;
    host.run(
        {config, frame, frame.image.get(), nullptr, frame.alpha, queue(), backend(), report, {}});
  }
  queue().finish();
  EXPECT_EQ(images.size(), 4U);
}

}  // namespace
}  // namespace filterscope::test
