// The other kernel tests see only the best instruction set of the machine. These run on each.
#include <fmt/core.h>

#include "kernels/cpu/targets.hpp"
#include "kernels/flip.hpp"
#include "kernels/gray.hpp"
#include "kernels/yuv.hpp"
#include "tests/kernels/yuv_samples.hpp"
#include "tests/reference/pointwise.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

class InstructionSets : public OnBackend {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  template <typename Kernel>
  void check(double levels, const Image& input, const ExactImage& expected, const Kernel& kernel) {
    for (const std::int64_t target : targets_) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(within(levels, apply(input, kernel), expected)) << hwy::TargetName(target);
    }
  }

  void check_blur(double levels, const Image& input, const BlurParams& params, Alpha alpha) {
    SCOPED_TRACE(fmt::format("radius {} x{}", params.radius, params.passes));
    const BlurTaps taps(params);
    check(levels, input, reference::blur(input.view(), params),
          [&](auto in, auto out, auto& c) { blur(in, out, alpha, taps, c); });
  }

  void check_nlm(const Image& input, const NlmParams& params, Alpha alpha) {
    SCOPED_TRACE(fmt::format("search {} patch {}", params.search, params.patch));
    check(1, input, reference::nlm(input.view(), params),
          [&](auto in, auto out, auto& c) { nlm(in, out, alpha, params, c); });
  }

 private:
  std::vector<std::int64_t> targets_ = hwy::SupportedAndGeneratedTargets();
};
ON_ONE_BACKEND(InstructionSets, cpu);

TEST_P(InstructionSets, Blur) {
  for (const Size size : {Size{1, 1}, {77, 43}}) {
    const Image opaque = noisy_scene(size, 1);
    const Image translucent = with_alpha(noisy_scene(size, 1), 2);
    for (const BlurKind kind : {BlurKind::gaussian, BlurKind::box}) {
      for (const float radius : {0.0F, 1.0F, 2.0F, 5.0F, 23.0F, 128.0F}) {
        for (const int passes : {1, 4}) {
          check_blur(1, opaque, {kind, radius, passes}, Alpha::opaque);
          check_blur(1, translucent, {kind, radius, passes}, Alpha::translucent);
        }
      }
    }
  }
}

// A wide blur interpolates between rows. It errs most on a hard edge, and in the faint colour
// around a lone opaque stripe.
TEST_P(InstructionSets, BlurOfStripes) {
  for (const Alpha alpha : {Alpha::opaque, Alpha::translucent}) {
    const std::uint8_t background = alpha == Alpha::opaque ? 255 : 0;
    Image input = flat_picture({1, 1500}, {0, 255, 0, background});
    for (int y = 0; y < 400; ++y) input.view()(0, y) = {255, 0, 255, 255};
    for (int y = 900; y < 1100; y += 37) input.view()(0, y) = {0, 255, 255, 255};
    for (const BlurKind kind : {BlurKind::gaussian, BlurKind::box}) {
      for (const float radius : {4.0F, 13.0F, 24.0F, 61.0F, 128.0F}) {
        for (const int passes : {1, 2, 5, 16}) check_blur(1, input, {kind, radius, passes}, alpha);
      }
    }
  }
}

TEST_P(InstructionSets, BoxAtTheLargestSumThatItCanReach) {
  check_blur(0.01, flat_picture({300, 3}, {255, 255, 255, 255}), {BlurKind::box, 128},
             Alpha::translucent);
}

TEST_P(InstructionSets, Nlm) {
  const Image input = noisy_scene({37, 9}, 3);
  for (int patch = 0; patch <= NlmParams::kMaxPatch; ++patch) {
    check_nlm(input, {.search = 8 - patch, .patch = patch, .strength = 20}, Alpha::opaque);
  }
  check_nlm(noisy_scene({1, 1}, 3), {.search = 20, .patch = 7}, Alpha::opaque);
  check_nlm(noisy_scene({21, 5}, 3), {.search = 20, .patch = 1, .strength = 30}, Alpha::opaque);
}

TEST_P(InstructionSets, NlmAcrossTiles) {
  const Size size{290, 150};
  for (const float chroma : {1.0F, 2.5F}) {
    const NlmParams params{2, 1, 25, 6, 3, 0.8F, chroma};
    check_nlm(noisy_scene(size, 4), params, Alpha::opaque);
    check_nlm(with_alpha(noisy_scene(size, 4), 5), params, Alpha::translucent);
  }
}

TEST_P(InstructionSets, FlipGrayAndNoise) {
  const Image input = with_alpha(random_picture({75, 31}, 6), 7);
  check(0, input, reference::flip(input.view()),
        [](auto in, auto out, auto& c) { flip(in, out, c); });
  check(0.51, input, reference::gray(input.view()),
        [](auto in, auto out, auto& c) { gray(in, out, c); });
  check(0.51, input, reference::noise(input.view(), {}),
        [](auto in, auto out, auto& c) { noise(in, out, {}, c); });
}

TEST_P(InstructionSets, Yuv) {
  for (const YuvLayout& layout : kYuvLayouts) {
    SCOPED_TRACE(layout.name);
    for (const Size size : {Size{1, 1}, {64, 2}, {75, 5}}) {
      const YuvSamples samples(layout, size);
      check(0.51, flat_picture(size, {}), reference::yuv_to_rgba(samples.planes),
            [&](auto /*in*/, auto out, auto& c) { yuv_to_rgba(samples.planes, out, c); });
    }
  }
}

}  // namespace
}  // namespace filterscope::test
