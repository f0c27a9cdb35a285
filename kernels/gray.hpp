#pragma once

#include "kernels/context.hpp"

namespace filterscope {

// BT.601 luma, in 16-bit fixed point so that both back ends agree exactly.
FILTERSCOPE_HOST_DEVICE inline Rgba gray_pixel(Rgba pixel) {
  const auto luma =
      static_cast<std::uint8_t>((19595 * pixel.r + 38470 * pixel.g + 7471 * pixel.b + 32768) >> 16);
  return {luma, luma, luma, pixel.a};
}

void gray(ConstImageView in, ImageView out, CpuContext& context);
void gray(ConstImageView in, ImageView out, CudaContext& context);

}  // namespace filterscope
