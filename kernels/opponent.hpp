// Opponent colours: luma, red against blue, and green against magenta. Most of a picture's detail
// is in the first. The transform is orthonormal, so white noise keeps its strength.
#pragma once

#include "kernels/vector4.hpp"

namespace filterscope::opponent {

inline constexpr float kLuma = 0.57735027F, kRedBlue = 0.70710678F, kGreen = 0.40824829F;

// In levels. An invisible pixel counts as black, so that its colour cannot spread.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Vector4 from_pixel(Pixel pixel) {
  constexpr float kStep = 1.0F / Pixel::kLevel;
  if (pixel.a == 0) return {};
  return {kLuma * kStep * (pixel.r + pixel.g + pixel.b), kRedBlue * kStep * (pixel.r - pixel.b),
          kGreen * kStep * (pixel.r - 2 * pixel.g + pixel.b)};
}

// The mean of R, G and B.
FILTERSCOPE_HOST_DEVICE inline float brightness(Vector4 colour) {
  return kLuma * colour.r;
}

FILTERSCOPE_HOST_DEVICE inline Vector4 to_rgb(Vector4 colour) {
  const float grey = brightness(colour), red = kRedBlue * colour.g, magenta = kGreen * colour.b;
  return {grey + red + magenta, grey - 2 * magenta, grey - red + magenta};
}

}  // namespace filterscope::opponent
