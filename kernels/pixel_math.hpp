// Small pieces of maths that the CPU and CUDA kernels share.
#pragma once

#include <cstdint>

#include "filterscope/view.hpp"

namespace filterscope {

// Folds any coordinate into 0..size-1 without repeating the edge: ... 2 1 | 0 1 2 3 | 2 1 0 1 ...
FILTERSCOPE_HOST_DEVICE inline int mirror(int i, int size) {
  const int last = size - 1;
  if (i < 0) i = -i;
  if (i <= last) return i;
  if (last == 0) return 0;
  if (i > 2 * last) i %= 2 * last;
  return i <= last ? i : 2 * last - i;
}

// The nearest value that a sample can hold.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE auto to_sample(float value) {
  const float raised = value + 0.5F;
  return static_cast<typename Pixel::Sample>(
      raised > 0 ? (raised < Pixel::kMax ? raised : Pixel::kMax) : 0);
}

FILTERSCOPE_HOST_DEVICE inline std::uint8_t to_level(float value) {
  return to_sample<Rgba>(value);
}

// The pixel with another colour, and its own alpha.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel with_colour(Pixel pixel, float r, float g, float b) {
  return {to_sample<Pixel>(r), to_sample<Pixel>(g), to_sample<Pixel>(b), pixel.a};
}

template <AnyPixel To, AnyPixel From>
FILTERSCOPE_HOST_DEVICE To at_depth(From pixel) {
  const auto scaled = [](unsigned sample) {
    return static_cast<typename To::Sample>((sample * To::kLevel + From::kLevel / 2) /
                                            From::kLevel);
  };
  return {scaled(pixel.r), scaled(pixel.g), scaled(pixel.b), scaled(pixel.a)};
}

}  // namespace filterscope
