// The vector kernels that measure, on each instruction set that the machine has.
#include "kernels/cpu/targets.hpp"
#include "kernels/ladder.hpp"
#include "kernels/match_scale.hpp"
#include "tests/reference/ladder.hpp"
#include "tests/reference/measures.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

class MeasuresOnEachSet : public OnBackend {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};
ON_ONE_BACKEND(MeasuresOnEachSet, cpu);

TEST_P(MeasuresOnEachSet, AgreeWithTheDefinitions) {
  const Image first = reference::noisy_scene({469, 13}, 1);
  const Image second = reference::random_picture(first.size(), 2);
  const ConstImageView a = first.view();
  const ConstImageView b = second.view();
  const NlmParams params{.search = 2, .patch = 1, .strength = 20};
  Image matches(a.size());
  for (int y = 0; y < a.height; ++y) {
    for (int x = 0; x < a.width; ++x) {
      const auto sum = static_cast<float>(reference::nlm_weight_sum(a, x, y, params));
      matches.view()(x, y) = match_colour(match_share(sum, params.search));
    }
  }

  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    Histogram levels;
    Difference gaps;
    Similarity likeness;
    queue().dispatch([&](auto& context) {
      histogram(a, &levels, context);
      difference(a, b, &gaps, context);
      similarity(a, b, &likeness, context);
    });
    EXPECT_EQ(levels.counts, reference::histogram(a).counts);
    EXPECT_EQ(gaps.largest, reference::largest_difference(a, b));
    EXPECT_NEAR(10 * std::log10(255.0 * 255 * 3 * 469 * 13 / gaps.squares), reference::psnr(a, b),
                1e-9);
    EXPECT_NEAR(likeness.sum / (3.0 * 463 * 7 * Similarity::kUnit), reference::mean_ssim(a, b),
                1e-6);
    const auto kernel = [&](auto in, auto out, auto& c) { map_matches(in, out, params, c); };
    EXPECT_TRUE(within(1, apply(first, kernel), matches));
  }
}

}  // namespace
}  // namespace filterscope::test
