// Pictures at half the size.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/vector4.hpp"

namespace filterscope::pyramid {

inline Size halved(Size size) {
  return {ceil_div(size.width, 2), ceil_div(size.height, 2)};
}

// The sum of `at` over the four pixels of a picture that make pixel (x, y) of its half.
template <typename At>
FILTERSCOPE_HOST_DEVICE auto sum_of_four(Size size, int x, int y, const At& at) {
  const int right = std::min(2 * x + 1, size.width - 1);
  const int bottom = std::min(2 * y + 1, size.height - 1);
  return at(2 * x, 2 * y) + at(right, 2 * y) + at(2 * x, bottom) + at(right, bottom);
}

inline void halve(View<const std::uint8_t> in, View<std::uint8_t> out, ThisContext& context) {
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) -> std::uint8_t {
    return (sum_of_four(in.size(), x, y, in) + 2) / 4;
  });
}

}  // namespace filterscope::pyramid
