#pragma once

#include "filterscope/context.hpp"

namespace filterscope {

// BT.601 luma, in 16-bit fixed point so that both back ends agree exactly.
inline constexpr int kLumaRed = 19595, kLumaGreen = 38470, kLumaBlue = 7471, kLumaHalf = 1 << 15;

template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel gray_pixel(Pixel pixel) {
  const unsigned r = pixel.r, g = pixel.g, b = pixel.b;
  const auto luma = static_cast<typename Pixel::Sample>(
      (kLumaRed * r + kLumaGreen * g + kLumaBlue * b + kLumaHalf) >> 16);
  return {luma, luma, luma, pixel.a};
}

template <AnyPixel Pixel>
void gray(InputView<Pixel> in, View<Pixel> out, CpuContext& context);
template <AnyPixel Pixel>
void gray(InputView<Pixel> in, View<Pixel> out, CudaContext& context);

}  // namespace filterscope
