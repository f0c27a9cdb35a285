// Every built-in stage on 16-bit pictures, against the float64 definitions.
#include <fmt/core.h>

#include "filters/stages/blur_settings.hpp"
#include "filters/stages/ladder.hpp"
#include "filters/stages/nlm_settings.hpp"
#include "kernels/flip.hpp"
#include "tests/filters/with_runner.hpp"
#include "tests/reference/colour_table.hpp"
#include "tests/reference/painting.hpp"
#include "tests/reference/pointwise.hpp"
#include "tests/support/files.hpp"

namespace filterscope::test {
namespace {

constexpr double kStep = 1.0 / Rgba16::kLevel;  // Levels.
constexpr double kHalfATenBitStep = 0.125;

class Deep : public WithRunner {
 protected:
  static Image scene(Size size, unsigned seed = 1, double sigma = 12) {
    return reference::deepened(reference::noisy_scene(size, seed, sigma), seed);
  }
  static Image translucent_scene(Size size) {
    return reference::deepened(reference::with_alpha(reference::noisy_scene(size, 1), 2), 3);
  }
  Image run(const std::string& stage, const Image& picture, Alpha alpha = Alpha::opaque) {
    return filtered(stage, picture, {}, alpha);
  }

  static constexpr Size kOdd{83, 70};
};
ON_EACH_BACKEND(Deep);

TEST_P(Deep, PointwiseStagesAreRightToAStep) {
  const Image in = translucent_scene(kOdd);
  EXPECT_TRUE(within(kStep, run("gray", in), reference::gray(in)));
  EXPECT_TRUE(within(2 * kStep, run("noise:sigma=20:seed=3", in), reference::noise(in, {20, 3})));
  for (const int size : {1, 7, 256}) {
    EXPECT_TRUE(within(kStep, run(fmt::format("pixelate:size={}", size), in),
                       reference::pixelate(in, size)));
  }
  const auto uploaded = to_backend(in), flipped = backend().acquire_like(in);
  queue().dispatch(*uploaded, *flipped,
                   [](auto from, auto to, auto& context) { flip(from, to, context); });
  EXPECT_TRUE(within(0, from_backend(flipped), reference::flip(in)));
}

TEST_P(Deep, AColourTableIsRight) {
  const TempDir folder;
  const Image in = translucent_scene(kOdd);
  using reference::Look;
  for (const Look& look :
       {Look{.cube = reference::graded_cube(33)}, Look{.cube = reference::random_cube(3, 1)},
        Look{.curve = reference::random_curve(9, 1)}}) {
    write_file(folder / "a.cube", cube_text(look));
    EXPECT_TRUE(within(kHalfATenBitStep, run("lut:file=" + std::string(folder / "a.cube"), in),
                       reference::lut(in, look)));
  }
}

TEST_P(Deep, EveryBlurKernelIsRight) {
  for (const char* settings :
       {"radius=0", "radius=5", "radius=14", "radius=23", "radius=32", "radius=60",
        "radius=6:passes=4", "kind=box:radius=3", "kind=box:radius=40", "kind=box:radius=128"}) {
    const std::string stage = fmt::format("blur:{}", settings);
    const BlurParams params = blur_settings(parse_stage(stage));
    for (const Size size : {kOdd, {9, 5}}) {
      const Image in = scene(size);
      EXPECT_TRUE(within(0.06, run(stage, in), reference::blur(in, params))) << stage;
    }
    const Image white = reference::deepened(reference::flat_picture(kOdd, {255, 255, 0, 255}), 0);
    EXPECT_TRUE(within(0.06, run(stage, white), reference::blur(white, params))) << stage;
  }
}

TEST_P(Deep, ABlurWeighsColoursByAlpha) {
  const Image in = translucent_scene(kOdd);
  for (const char* stage : {"blur:radius=9", "blur:kind=box:radius=4"}) {
    const BlurParams params = blur_settings(parse_stage(stage));
    // A faint alpha magnifies each rounding.
    EXPECT_TRUE(within(0.5, run(stage, in, Alpha::translucent), reference::blur(in, params)))
        << stage;
  }
}

TEST_P(Deep, NlmIsRightWithEveryPatchAndOption) {
  for (int patch = 0; patch <= NlmParams::kMaxPatch; ++patch) {
    const bool is_translucent = patch % 3 == 2;
    const Image in = is_translucent ? translucent_scene({67, 27}) : scene({67, 27});
    const std::string stage =
        fmt::format("nlm:strength=15:search={}:patch={}{}", patch < 2 ? 4 : 1, patch,
                    patch % 2 == 1 ? ":chroma=2:noise=8:falloff=3:mix=0.8" : "");
    // One pixel does not average out the rounding of the samples that are compared.
    EXPECT_TRUE(within(kHalfATenBitStep * (patch == 0 ? 2 : 1),
                       run(stage, in, is_translucent ? Alpha::translucent : Alpha::opaque),
                       reference::nlm(in, nlm_settings(parse_stage(stage), {}))))
        << stage;
  }
  const Image small = scene({7, 5});
  EXPECT_TRUE(within(kHalfATenBitStep, run("nlm:search=20:patch=4", small),
                     reference::nlm(small, {20, 4})));
}

TEST_P(Deep, NlmSeesDifferencesOfLessThanALevel) {
  const Image in = reference::deepened(reference::flat_picture({40, 20}, {90, 120, 30, 255}), 1);
  const NlmParams params{.search = 2, .patch = 2, .strength = 0.4F};
  EXPECT_TRUE(
      within(0.06, run("nlm:search=2:patch=2:strength=0.4", in), reference::nlm(in, params)));
}

TEST_P(Deep, NlmSearchesEarlierFramesOfTheSameFormat) {
  Runner runner(backend());
  const Pipeline pipeline{parse_stage("nlm:search=2:patch=1:history=1")};
  int index = 0;
  const auto next = [&](const Image& picture) {
    return from_backend(
        runner.run(pipeline, {to_backend(picture), Alpha::opaque, {index++}}).frame.image);
  };
  const Image first = scene({40, 20}, 1);
  const Image second =
      reference::deepened(reference::noisy_scene({40, 20}, 1), 2);  // It has not moved.
  next(reference::noisy_scene({40, 20}, 3));
  EXPECT_TRUE(within(kHalfATenBitStep, next(first), reference::nlm(first, {2, 1})));
  EXPECT_TRUE(within(kHalfATenBitStep, next(second), reference::nlm(second, {2, 1}, {first})));
}

TEST_P(Deep, BoxesRegionsAndAutomaticValuesAgreeWithEightBits) {
  const Image narrow = reference::noisy_scene({160, 96}, 1);
  Image deep(narrow.size(), {16});
  for (int y = 0; y < 96; ++y)
    std::ranges::transform(std::span(narrow.view().row(y), 160), deep.view<Rgba16>().row(y),
                           at_depth<Rgba16, Rgba>);
  const Annotations boxes{reference::random_boxes(12, 1)};
  for (const char* stage :
       {"boxes:fill=0.3", "blur:region=boxes", "blur:radius=9:region=background",
        "pixelate:region=boxes:shape=ellipse", "nlm:auto=1:history=2"}) {
    Runner deep_runner(backend()), narrow_runner(backend());
    const Pipeline pipeline{parse_stage(stage)};
    for (int index = 0; index < 2; ++index) {
      const auto result = [&](Runner& runner, const Image& picture) {
        return from_backend(
            runner.run(pipeline, {to_backend(picture), Alpha::opaque, {index}, boxes}).frame.image);
      };
      EXPECT_TRUE(within(1.5, result(deep_runner, deep), result(narrow_runner, narrow))) << stage;
    }
  }
}

TEST_P(Deep, AnEightBitStageKeepsTheBitsOfPixelsThatItLeavesAlone) {
  const Image in = scene({40, 20});
  const auto naive = [&](const char* stage) {
    const Pipeline pipeline{nlm_ladder(parse_stage(stage), {}).front()};
    return from_backend(Runner(backend()).run(pipeline, {to_backend(in)}).frame.image);
  };
  EXPECT_TRUE(within(0, naive("nlm:search=1:mix=0"), in));
  EXPECT_TRUE(within(1.5, naive("nlm:search=1"), reference::nlm(in, {.search = 1})));
}

}  // namespace
}  // namespace filterscope::test
