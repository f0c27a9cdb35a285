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

// The pixels that fill a stretch of padded row. The compiler vectorises a loop of known length.
constexpr int kBlock = kRowAlignment / sizeof(Rgba);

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

void noise_row(const Rgba* in, Rgba* out, int width, int y, NoiseParams params) {
  for (int left = 0; left < width; left += kBlock) {
    std::array<std::int32_t, kBlock> low;
    std::array<std::int32_t, kBlock> high;
    for (int i = 0; i < kBlock; ++i) {
      const std::uint64_t bits = noise_bits(left + i, y, params);
      low[i] = static_cast<std::int32_t>(bits);
      high[i] = static_cast<std::int32_t>(bits >> 32U);
    }
    for (int i = 0; i < kBlock; i += kLanes) {
      const Polar first = box_muller(load(&low[i]), params.sigma);
      const Polar second = box_muller(load(&high[i]), params.sigma);
      const Ints pixels = load_pixels(in + left + i);
      const Floats r =
          hn::MulAdd(first.radius, hn::Cos(kFloats, first.angle), to_floats(channel<0>(pixels)));
      const Floats g =
          hn::MulAdd(first.radius, hn::Sin(kFloats, first.angle), to_floats(channel<1>(pixels)));
      const Floats b =
          hn::MulAdd(second.radius, hn::Cos(kFloats, second.angle), to_floats(channel<2>(pixels)));
      store_pixels(to_pixels(r, g, b, channel<3>(pixels)), out + left + i);
    }
  }
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(noise_row);

void noise(ConstImageView in, ImageView out, const NoiseParams& params, CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    HWY_DYNAMIC_DISPATCH(noise_row)(in.row(y), out.row(y), in.width, y, params);
  });
}

}  // namespace filterscope
#endif
