#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tests/filters/with_kernel.hpp"
#include "tests/reference/pointwise.hpp"

namespace filterscope::test {
namespace {

using reference::ExactImage;

constexpr Size kLessonSize{75, 41};
constexpr double kRounding = 0.51;

class Lessons : public WithKernel {
 protected:
  void open(std::string_view file_name) {
    const Lesson* const lesson = find_lesson(file_name);
    ASSERT_NE(lesson, nullptr);
    save(lesson->source);
  }

  Image show(Runner& runner, const StageConfig& config, int index, std::uint64_t shot = 0) {
    Frame frame{.image = to_backend(frame_at(index)), .time = {.index = index}, .segment = shot};
    return from_backend(runner.run({config}, frame).frame.image);
  }

  static Image frame_at(int index) { return reference::random_picture(kLessonSize, 100 + index); }

  // Each pixel from the moment `when(x, y)`, which may lie between two frames.
  template <typename When>
  static ExactImage slice(const When& when) {
    std::vector<ExactImage> frames;
    frames.reserve(42);
    for (int i = 0; i < 42; ++i) frames.emplace_back(frame_at(i).view());
    ExactImage result(kLessonSize);
    for (int y = 0; y < kLessonSize.height; ++y) {
      for (int x = 0; x < kLessonSize.width; ++x) {
        const double moment = when(x, y);
        const int before = static_cast<int>(moment);
        for (int c = 0; c < 4; ++c) {
          result(x, y)[c] =
              std::lerp(frames[before](x, y)[c], frames[before + 1](x, y)[c], moment - before);
        }
      }
    }
    return result;
  }

  static ExactImage mean_of(int first, int second) {
    ExactImage result(frame_at(first).view());
    const ExactImage other(frame_at(second).view());
    for (int y = 0; y < kLessonSize.height; ++y) {
      for (int x = 0; x < kLessonSize.width; ++x) {
        for (int c = 0; c < 4; ++c) result(x, y)[c] = (result(x, y)[c] + other(x, y)[c]) / 2;
      }
    }
    return result;
  }

  // One runner for them all, as in an export that compares them.
  void expect_box_means(std::initializer_list<Size> blocks) {
    Runner runner(backend());
    StageConfig config = stage();
    for (const Size size : {kLessonSize, Size{1, 1}, Size{3, 2}}) {
      const Image picture = reference::random_picture(size, 2);
      for (const int radius : {0, 3, 16}) {
        const ExactImage expected =
            reference::blur(picture.view(), {BlurKind::box, static_cast<float>(radius)});
        for (const Size block : blocks) {
          config.set("radius", 1.0 * radius);
          config.set("block_x", 1.0 * block.width);
          config.set("block_y", 1.0 * block.height);
          const Image result =
              from_backend(runner.run({config}, {to_backend(picture)}).frame.image);
          EXPECT_TRUE(within(kRounding, result, expected))
              << fmt::format("radius {}, block {}x{}", radius, block.width, block.height);
        }
      }
    }
  }

  const Image picture_ = reference::noisy_scene(kLessonSize, 1);
};
ON_EACH_BACKEND(Lessons);

TEST_P(Lessons, StarterInvertsAndKeepsAlpha) {
  save(starter_kernel().source);
  const Image picture = reference::with_alpha(reference::random_picture(kLessonSize, 1), 2);
  ExactImage expected(picture.view());
  for (int y = 0; y < kLessonSize.height; ++y) {
    for (int x = 0; x < kLessonSize.width; ++x) {
      for (double& level : std::span(expected(x, y)).first(3)) level += 0.75 * (255 - 2 * level);
    }
  }
  EXPECT_TRUE(within(kRounding, exported(":amount=0.75", picture), expected));
}

TEST_P(Lessons, AddsTwoFrames) {
  open("add_frames.cu");
  const StageConfig config = stage(":delay=3");
  Runner runner(backend());
  for (int i = 0; i < 20; ++i) {
    const ExactImage expected = mean_of(i, std::max(i - 3, 0));
    EXPECT_TRUE(within(kRounding, show(runner, config, i), expected)) << i;
    EXPECT_TRUE(within(kRounding, show(runner, config, i), expected)) << i << ", again";
  }
  EXPECT_TRUE(within(kRounding, show(runner, config, 20, 1), frame_at(20))) << "after a cut";
}

TEST_P(Lessons, Gray) {
  open("gray.cu");
  EXPECT_TRUE(within(kRounding, exported("", picture_), reference::gray(picture_.view())));
  EXPECT_TRUE(
      within(0, exported(":weights=equal", reference::flat_picture(kLessonSize, {9, 30, 60, 255})),
             reference::flat_picture(kLessonSize, {33, 33, 33, 255})));
}

TEST_P(Lessons, Mean) {
  open("mean.cu");
  expect_box_means({{32, 8}, {7, 5}});
}

TEST_P(Lessons, MeanWithATileOfAnySize) {
  open("mean_tiled.cu");
  expect_box_means({{32, 8}, {1, 1}, {7, 5}, {32, 32}, {256, 4}, {4, 256}});
}

TEST_P(Lessons, SeparableBlur) {
  open("separable_blur.cu");
  const ExactImage expected = reference::blur(picture_.view(), {BlurKind::gaussian, 9});
  EXPECT_TRUE(within(1, exported(":radius=9", picture_), expected));
  EXPECT_TRUE(within(kRounding, exported(":radius=9:pixel=float", picture_), expected));
}

TEST_P(Lessons, ReductionInABlockOfAnySize) {
  open("reduction.cu");
  const ConstImageView in = picture_.view();
  for (const Size block : {Size{32, 8}, {1, 1}, {5, 3}, {7, 11}, {32, 32}}) {
    ExactImage expected(kLessonSize);
    for (int y = 0; y < in.height; ++y) {
      for (int x = 0; x < in.width; ++x) {
        double sum = 0;
        for (int i = 0; i < block.width * block.height; ++i) {
          const Rgba c = in(std::min(x - x % block.width + i % block.width, in.width - 1),
                            std::min(y - y % block.height + i / block.width, in.height - 1));
          sum += std::floor((c.r + c.g + c.b) / 3.0);
        }
        const double mean = sum / (block.width * block.height);
        expected(x, y) = {mean, mean, mean, 255};
      }
    }
    const std::string values = fmt::format(":block_x={}:block_y={}", block.width, block.height);
    EXPECT_TRUE(within(kRounding, exported(values, picture_), expected)) << values;
  }
}

// At this width a column is a bin, and a bar is an eighth of its count.
TEST_P(Lessons, HistogramCountsEachFrameAfresh) {
  open("histogram.cu");
  Runner runner(backend());
  const StageConfig config = stage(":block_x=48:block_y=5");
  for (const int seed : {1, 2}) {
    const Image picture = reference::random_picture({256, 203}, seed);
    std::array<int, 256> bins{};
    ExactImage expected(picture.view());
    for (int y = 0; y < 203; ++y) {
      for (const Rgba c : std::span(picture.view().row(y), 256))
        ++bins.at((77 * c.r + 150 * c.g + 29 * c.b) / 256);
    }
    for (int x = 0; x < 256; ++x) {
      for (int y = 203 - bins.at(x) / 8; y < 203; ++y) expected(x, y) = {255, 255, 255, 255};
    }
    EXPECT_TRUE(
        within(0, from_backend(runner.run({config}, {to_backend(picture)}).frame.image), expected));
  }
}

TEST_P(Lessons, Nlm) {
  open("nlm.cu");
  EXPECT_TRUE(within(kRounding, exported(":search=3:patch=1:strength=20", picture_),
                     reference::nlm(picture_.view(), {.search = 3, .patch = 1, .strength = 20})));
}

// A texture's weights have 8 bits, which is worth up to a level on random frames.
TEST_P(Lessons, SlitScan) {
  open("slit_scan.cu");
  StageConfig config = stage(":depth=32");
  Runner runner(backend());
  for (int i = 0; i < 40; ++i) show(runner, config, i);
  EXPECT_TRUE(within(1.5, show(runner, config, 40),
                     slice([](int, int y) { return 40 - 32.0 * y / kLessonSize.height; })));
  config.set("sideways", true);
  EXPECT_TRUE(within(1.5, show(runner, config, 40),
                     slice([](int x, int) { return 40 - 32.0 * x / kLessonSize.width; })));
}

}  // namespace
}  // namespace filterscope::test
