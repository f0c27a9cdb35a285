#pragma once

#include <cstdint>

#include "filterscope/context.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

inline constexpr int kMaxPixelateSize = 256;  // The sums of a larger square would overflow.

// Adds pixels up, with their colours weighted by their alpha.
template <AnyPixel Pixel>
struct alignas(16) PixelSum {
  using Total = std::conditional_t<kIsDeep<Pixel>, std::uint64_t, std::uint32_t>;

  Total r = 0, g = 0, b = 0, a = 0;

  FILTERSCOPE_HOST_DEVICE void add(Pixel pixel) {
    const std::uint32_t weight = pixel.a;
    add(PixelSum{pixel.r * weight, pixel.g * weight, pixel.b * weight, weight});
  }
  FILTERSCOPE_HOST_DEVICE void add(const PixelSum& other) {
    r += other.r;
    g += other.g;
    b += other.b;
    a += other.a;
  }
  FILTERSCOPE_HOST_DEVICE Pixel mean(std::uint32_t count) const {
    const auto rounded = [](Total sum, Total weight) -> typename Pixel::Sample {
      if (weight == 0) return 0;
      // Dividing 64-bit integers is slow, and a float holds a deep sample well.
      if (kIsDeep<Pixel>) {
        return to_sample<Pixel>(static_cast<float>(static_cast<std::int64_t>(sum)) /
                                static_cast<float>(static_cast<std::int64_t>(weight)));
      }
      return (sum + weight / 2) / weight;
    };
    return {rounded(r, a), rounded(g, a), rounded(b, a), rounded(a, count)};
  }
};

// Fills each square of a grid, which starts at the top left, with its mean.
template <AnyPixel Pixel>
void pixelate(InputView<Pixel> in, View<Pixel> out, int size, CpuContext& context);
template <AnyPixel Pixel>
void pixelate(InputView<Pixel> in, View<Pixel> out, int size, CudaContext& context);

}  // namespace filterscope
