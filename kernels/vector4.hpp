// Four floats that are added and scaled together: a colour with its alpha, or the like.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/pixel_math.hpp"

namespace filterscope {

struct alignas(16) Vector4 {
  float r = 0, g = 0, b = 0, a = 0;

  FILTERSCOPE_HOST_DEVICE Vector4 operator+(Vector4 other) const {
    return {r + other.r, g + other.g, b + other.b, a + other.a};
  }
  FILTERSCOPE_HOST_DEVICE Vector4 operator-(Vector4 other) const {
    return {r - other.r, g - other.g, b - other.b, a - other.a};
  }
  FILTERSCOPE_HOST_DEVICE Vector4 operator*(float factor) const {
    return {r * factor, g * factor, b * factor, a * factor};
  }
  FILTERSCOPE_HOST_DEVICE void operator+=(Vector4 other) { *this = *this + other; }
};

template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Vector4 to_vector(Pixel pixel) {
  return {1.0F * pixel.r, 1.0F * pixel.g, 1.0F * pixel.b, 1.0F * pixel.a};
}

template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel to_pixel(Vector4 vector) {
  return {to_sample<Pixel>(vector.r), to_sample<Pixel>(vector.g), to_sample<Pixel>(vector.b),
          to_sample<Pixel>(vector.a)};
}

// Blends `at(column, row)` around a point of a grid, where the middle of cell i is at i + 0.5.
template <typename At>
FILTERSCOPE_HOST_DEVICE auto bilinear(Size grid, float x, float y, const At& at) {
  x = std::min(std::max(x - 0.5F, 0.0F), grid.width - 1.0F);
  y = std::min(std::max(y - 0.5F, 0.0F), grid.height - 1.0F);
  const int left = static_cast<int>(x), right = std::min(left + 1, grid.width - 1);
  const int top = static_cast<int>(y), bottom = std::min(top + 1, grid.height - 1);
  const auto between = [](auto from, auto to, float part) { return from + (to - from) * part; };
  return between(between(at(left, top), at(right, top), x - left),
                 between(at(left, bottom), at(right, bottom), x - left), y - top);
}

// Calls `visit(column, row)` for each cell of a grid within `radius` of (x, y), and counts them.
template <typename Visit>
FILTERSCOPE_HOST_DEVICE int for_each_near(Size grid, int x, int y, int radius, const Visit& visit) {
  const int left = std::max(x - radius, 0), right = std::min(x + radius + 1, grid.width);
  const int top = std::max(y - radius, 0), bottom = std::min(y + radius + 1, grid.height);
  for (int row = top; row < bottom; ++row) {
    for (int column = left; column < right; ++column) visit(column, row);
  }
  return (right - left) * (bottom - top);
}

// The mean over one square of a grid that starts at the top left.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Vector4 cell_mean(View<const Pixel> in, int side, int x, int y) {
  const int right = std::min((x + 1) * side, in.width),
            bottom = std::min((y + 1) * side, in.height);
  unsigned r = 0, g = 0, b = 0, a = 0;
  for (int row = y * side; row < bottom; ++row) {
    for (int column = x * side; column < right; ++column) {
      const Pixel pixel = in(column, row);
      r += pixel.r, g += pixel.g, b += pixel.b, a += pixel.a;
    }
  }
  return Vector4{1.0F * r, 1.0F * g, 1.0F * b, 1.0F * a} *
         (1.0F / ((right - x * side) * (bottom - y * side)));
}

}  // namespace filterscope
