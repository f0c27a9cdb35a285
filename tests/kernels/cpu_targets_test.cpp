// The other kernel tests see only the best instruction set of the machine. These run on each.
#include <fmt/core.h>

#include "backend/plane.hpp"
#include "kernels/background.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/flip.hpp"
#include "kernels/gray.hpp"
#include "kernels/noise_histograms.hpp"
#include "kernels/person_mask.hpp"
#include "kernels/tensor.hpp"
#include "kernels/transforms.hpp"
#include "kernels/yuv.hpp"
#include "tests/kernels/yuv_samples.hpp"
#include "tests/reference/pointwise.hpp"
#include "tests/reference/studio.hpp"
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

  const std::vector<std::int64_t> targets_ = hwy::SupportedAndGeneratedTargets();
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

TEST_P(InstructionSets, RefinedMask) {
  const std::array<float, 6> guess{0, 0.2F, 1, 0.1F, 0.9F, 1};
  const View<const float> probability{guess.data(), 3, 2, 3 * sizeof(float)};
  for (const Size size : {Size{1, 1}, {37, 5}}) {
    const Image picture = noisy_scene(size, 1);
    const Plane<std::uint8_t> mask(backend(), size);
    const Plane<Vector4> cells(backend(), MaskRefinement::grid_of(size));
    check(1, picture, reference::refine_mask(picture, probability),
          [&](auto in, ImageView out, auto& c) {
            refine_mask(in, probability, {}, {mask.view(), cells.view()}, c);
            fill_pixels(out, [cover = mask.view()](int x, int y) {
              return Rgba{cover(x, y), cover(x, y), cover(x, y), cover(x, y)};
            });
          });
  }
}

TEST_P(InstructionSets, BlurredBackground) {
  const Size size{75, 41};
  const Plane<std::uint8_t> person(backend(), size);
  fill_pixels(person.view(), [](int x, int) { return to_level(25.0F * (x - 50)); });
  const Image mask = paint(size, [&](int x, int y) {
    return Rgba{person.view()(x, y), 0, 0, 255};
  });
  const Image input = noisy_scene(size, 2);
  const BlurTaps taps({.radius = 6});
  for (const int side : {1, 2, 3}) {
    const Size grid{ceil_div(size.width, side), ceil_div(size.height, side)};
    const Plane<Rgba16> cells(backend(), grid), blurred(backend(), grid);
    check(1, input, reference::blur_background(input, mask, 6 * side),
          [&](ConstImageView in, auto out, auto& c) {
            gather_scene(in, person.view(), side, cells.view(), c);
            blur(cells.view(), blurred.view(), Alpha::translucent, taps, c);
            lay_on_cells(in, person.view(), blurred.view(), side, out, c);
          });
  }
}

// Half a level can move a box, so the vectors must round as the GPU's code does.
TEST_P(InstructionSets, TensorsAreExactlyThoseOfTheSharedCode) {
  const Image picture = random_picture({91, 47}, 3);
  const ConstImageView part{&picture.view()(2, 1), 89, 46, picture.view().pitch};
  for (const Size scaled : {Size{1, 1}, {21, 13}, {89, 46}, {131, 50}}) {
    for (const bool averages : {false, true}) {
      const TensorParams params{{135, 52}, scaled, 3, 1, {ChannelOrder::bgr, 1, 0, 114}, averages};
      std::vector<float> expected(3 * 135 * 52);
      for (int i = 0; i < 135 * 52; ++i)
        tensor::store(part, params, {part.size(), scaled}, i % 135, i / 135, expected.data());
      for (const std::int64_t target : targets_) {
        hwy::SetSupportedTargetsForTest(target);
        std::vector<float> planes(expected.size(), -1);
        queue().dispatch([&](auto& c) { to_tensor(part, params, planes.data(), c); });
        EXPECT_EQ(planes, expected) << hwy::TargetName(target) << ", " << scaled.width;
      }
    }
  }
}

// The squares of one scale vote as the GPU's code has them do.
template <int kScale>
void vote_in_turn(ConstImageView in, ConstImageView earlier, NoiseHistograms& histograms) {
  using namespace noise_sampling;
  const Size count = squares_in(in.size(), kScale);
  for (int i = 0; i < count.width * count.height; ++i) {
    const int left = start_of(i % count.width, count.width, in.width, kScale);
    const int top = start_of(i / count.width, count.height, in.height, kScale);
    Square square{};
    for (int j = 0; j < kSide * kSide; ++j)
      square.read_cell<kScale>(in, earlier, left, top, j % kSide, j / kSide);
    for (auto& channel : square.channels) {
      for (auto& line : channel) dct(every<1>(line));
      for (int x = 0; x < kSide; ++x) dct(every<kSide>(&channel[0][x]));
    }
    vote(square, kScale, histograms, [](int& votes) { ++votes; });
  }
}

TEST_P(InstructionSets, NoiseVotesAsInTheSharedCode) {
  const Size size{171, 70};
  const Image scene = noisy_scene(size, 1), before = noisy_scene(size, 2);
  const Image picture = paint(size, [&](int x, int y) -> Rgba {
    if (x < 20) return {200, 10, 10, 0};                                           // Invisible.
    if (x < 40) return {to_level(x % 3 * 100.0F), 50, 50, 255};                    // Drawn.
    return x < 60 ? Rgba{255, 0, scene.view()(x, y).b, 255} : scene.view()(x, y);  // Clipped.
  });
  using Votes = std::array<int, sizeof(NoiseHistograms) / sizeof(int)>;
  for (const ConstImageView earlier : {ConstImageView{}, before.view()}) {
    NoiseHistograms expected{}, found{};
    vote_in_turn<0>(picture.view(), earlier, expected);
    vote_in_turn<1>(picture.view(), earlier, expected);
    vote_in_turn<2>(picture.view(), earlier, expected);
    for (const std::int64_t target : targets_) {
      hwy::SetSupportedTargetsForTest(target);
      queue().dispatch([&](auto& c) { sample_noise(picture.view(), earlier, &found, c); });
      EXPECT_EQ(std::bit_cast<Votes>(found), std::bit_cast<Votes>(expected))
          << hwy::TargetName(target);
    }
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
