// Samples a picture on a grid that is rotated and scaled against it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "filterscope/context.hpp"

namespace filterscope {

// Where the output's pixels lie, in pixels of the picture from its top left corner.
struct RotatedGrid {
  float x, y;            // The centre of the first.
  float step_x, step_y;  // From one to the next in its row. A column's step is at right angles.
};

// Interpolates bilinearly. The output is opaque, and black where it lies outside the picture.
void rotate(ConstImageView in, const RotatedGrid& grid, ImageView out, CpuContext& context);
void rotate(ConstImageView in, const RotatedGrid& grid, ImageView out, CudaContext& context);

FILTERSCOPE_HOST_DEVICE inline Rgba rotated_pixel(ConstImageView in, const RotatedGrid& grid,
                                                  int column, int row) {
  const float x = grid.x + column * grid.step_x - row * grid.step_y;
  const float y = grid.y + column * grid.step_y + row * grid.step_x;
  if (x < 0 || y < 0 || x >= in.width || y >= in.height) return {0, 0, 0, 255};
  // These count 256ths of a pixel from the middle of the first one.
  const unsigned u = std::max(static_cast<int>(x * 256) - 128, 0);
  const unsigned v = std::max(static_cast<int>(y * 256) - 128, 0);
  const int left = static_cast<int>(u / 256), right = std::min(left + 1, in.width - 1);
  const int top = static_cast<int>(v / 256), bottom = std::min(top + 1, in.height - 1);
  const Rgba a = in(left, top), b = in(right, top), c = in(left, bottom), d = in(right, bottom);
  const unsigned across = u % 256, down = v % 256;
  const unsigned of_d = across * down, of_c = 256 * down - of_d, of_b = 256 * across - of_d;
  const unsigned of_a = 65536 - of_b - of_c - of_d;
  const auto mixed = [&](unsigned p, unsigned q, unsigned r, unsigned s) {
    return static_cast<std::uint8_t>((p * of_a + q * of_b + r * of_c + s * of_d + 32768) >> 16);
  };
  return {mixed(a.r, b.r, c.r, d.r), mixed(a.g, b.g, c.g, d.g), mixed(a.b, b.b, c.b, d.b), 255};
}

}  // namespace filterscope
