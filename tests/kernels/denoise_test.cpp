#include "kernels/denoise.hpp"

#include <fmt/core.h>

#include "kernels/cpu/targets.hpp"
#include "tests/reference/denoise.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

class DenoiseKernel : public OnBackend {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Image denoised(const Image& picture, const Denoising& how,
                 std::initializer_list<const Image*> earlier = {}) {
    const NoiseSpectrum noise = NoiseSpectrum::white(static_cast<float>(how.sigma));
    const DenoiseParams params{noise, noise.scaled(1, static_cast<float>(how.chroma)),
                               how.is_fast ? DenoiseQuality::fast : DenoiseQuality::best};
    std::vector<std::shared_ptr<Image>> frames;
    for (const Image* frame : earlier) frames.push_back(to_backend(*frame));
    const auto from = to_backend(picture), to = backend().acquire_like(picture);
    queue().dispatch(*from, *to, [&](auto in, auto out, auto& context) {
      std::vector<decltype(in)> views;
      views.reserve(frames.size());
      for (const auto& frame : frames) views.push_back(std::as_const(*frame).view_like(in));
      denoise(in, out, params, context, views);
    });
    return from_backend(to);
  }
};
ON_EACH_BACKEND(DenoiseKernel);

TEST_P(DenoiseKernel, AgreesWithItsDefinitionAtEverySize) {
  for (const Size size : {Size{1, 1}, {3, 70}, {40, 24}, {41, 25}, {79, 47}, {163, 101}}) {
    const Image in = noisy_scene(size, 1, 20);
    for (const Denoising how : {Denoising{20}, {15, 2, true}}) {
      EXPECT_TRUE(within(0.6, denoised(in, how), reference::denoise(in, how)))
          << fmt::format("{}x{}, sigma {}", size.width, size.height, how.sigma);
    }
  }
}

TEST_P(DenoiseKernel, AgreesAtSixteenBitsAndWithTransparency) {
  const Image in = deepened(with_alpha(noisy_scene({97, 53}, 2), 3), 4);
  EXPECT_TRUE(within(0.3, denoised(in, {}), reference::denoise(in, {})));
}

TEST_P(DenoiseKernel, AgreesWithEarlierFrames) {
  const Size size{83, 50};
  const Image now = noisy_scene(size, 1), before = noisy_scene(size, 2);
  const Image quiet = noisy_scene(size, 1, 4), other = random_picture(size, 3);
  EXPECT_TRUE(within(1, denoised(now, {}, {&before, &quiet, &other, &now}),
                     reference::denoise(now, {}, {before, quiet, other, now})));
}

TEST_P(DenoiseKernel, AgreesOnEachInstructionSet) {
  if (GetParam() != BackendKind::cpu) GTEST_SKIP() << "a GPU has one";
  const Image in = noisy_scene({61, 33}, 5);
  const ExactImage expected = reference::denoise(in, {});
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(within(0.6, denoised(in, {}), expected)) << hwy::TargetName(target);
  }
}

TEST_P(DenoiseKernel, GivesTheSamePixelsEveryTime) {
  const Image in = deepened(noisy_scene({200, 400}, 6), 6);
  EXPECT_TRUE(within(0, denoised(in, {}), denoised(in, {})));
}

TEST_P(DenoiseKernel, ChangesNothingWithoutNoiseAndNeverOverflows) {
  const Image in = random_picture({90, 50}, 7);
  EXPECT_TRUE(within(0, denoised(in, {0}), in));
  // Every group of a plain picture picks the same places, which so get the largest sums.
  const Image grey = flat_picture({90, 50}, {128, 127, 128, 255});
  EXPECT_TRUE(within(1, denoised(grey, {50}), grey));
}

}  // namespace
}  // namespace filterscope::test
