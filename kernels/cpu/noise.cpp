// noisy_pixel() with a lane for each pixel.
//
// The random bits come from the very function that CUDA calls, so both back ends draw the same
// noise. The bound is the vector units: two logarithms and three sines for each pixel.
#include "kernels/noise.hpp"

#include <array>
#include <numbers>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/noise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"
// After the above, which sets up Highway for this instruction set.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

struct Polar {
  Floats radius, angle;
};

// The Box-Muller transform of the two 16-bit uniform numbers in each lane.
HWY_INLINE Polar box_muller(Ints bits, float sigma) {
  const auto uniform = [](Ints field) HWY_ATTR {
    const Floats whole = to_floats(hn::And(field, splat(0xFFFF)));
    return hn::MulAdd(whole, splat(0x1p-16F), splat(0x1p-17F));
  };
  const Floats log = hn::Log(kFloats, uniform(bits));
  return {hn::Sqrt(hn::Mul(log, splat(-2 * sigma * sigma))),
          hn::Mul(uniform(hn::ShiftRight<16>(bits)), splat(2 * std::numbers::pi_v<float>))};
}

template <AnyPixel Pixel>
void noise_row(const Pixel* in, Pixel* out, int width, int y, NoiseParams params) {
  // The pixels that fill a stretch of padded row. The compiler vectorises a loop of known length.
  constexpr int kBlock = kRowAlignment / sizeof(Pixel);
  const float sigma = params.sigma * Pixel::kLevel;
  for (int left = 0; left < width; left += kBlock) {
    std::array<std::int32_t, kBlock> low;
    std::array<std::int32_t, kBlock> high;
    for (int i = 0; i < kBlock; ++i) {
      const std::uint64_t bits = noise_bits(left + i, y, params);
      low[i] = static_cast<std::int32_t>(bits);
      high[i] = static_cast<std::int32_t>(bits >> 32U);
    }
    for (int i = 0; i < kBlock; i += kLanes) {
      const Polar first = box_muller(load(&low[i]), sigma);
      const Polar second = box_muller(load(&high[i]), sigma);
      const Channels pixels = load_channels(in + left + i);
      const Floats r = hn::MulAdd(first.radius, hn::Cos(kFloats, first.angle), to_floats(pixels.r));
      const Floats g = hn::MulAdd(first.radius, hn::Sin(kFloats, first.angle), to_floats(pixels.g));
      const Floats b =
          hn::MulAdd(second.radius, hn::Cos(kFloats, second.angle), to_floats(pixels.b));
      store_channels(r, g, b, pixels.a, out + left + i);
    }
  }
}

FILTERSCOPE_AT_BOTH_DEPTHS(noise_row);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(noise_row);

template <AnyPixel Pixel>
void noise(InputView<Pixel> in, View<Pixel> out, const NoiseParams& params,
           CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    FILTERSCOPE_DISPATCH(noise_row, Pixel)(in.row(y), out.row(y), in.width, y, params);
  });
}

template void noise(ConstImageView, ImageView, const NoiseParams&, CpuContext&);
template void noise(ConstDeepView, DeepView, const NoiseParams&, CpuContext&);

}  // namespace filterscope
#endif
