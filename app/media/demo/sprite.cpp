#include "media/demo/sprite.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::demo {
namespace {

// How many 256ths of a pixel lie between `position` and the next whole pixel.
unsigned to_next_pixel(float position) {
  return static_cast<unsigned>(256 * (std::floor(position) + 1 - position));
}

}  // namespace

Sprite::Sprite(const Canvas& canvas, Facing facing)
    : size_(canvas.size()), stride_(size_.width + 2), pixels_(stride_ * (size_.height + 2)) {
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      const int column = facing == Facing::right ? x : size_.width - 1 - x;
      pixels_[(y + 1) * stride_ + x + 1] = pack(canvas.pixel(column, y));
    }
  }
}

void Sprite::draw(Point top_left, ImageView out) const {
  const int top = static_cast<int>(std::floor(top_left.y));
  for (int row = 0; row <= size_.height; ++row) {
    draw_row(row, to_next_pixel(top_left.y), 256, top_left.x, top + row, out);
  }
}

void Sprite::draw_reflection(Point top_left, float ripple, ImageView out) const {
  const int waterline = static_cast<int>(std::floor(top_left.y)) + size_.height;
  for (int depth = 0; depth < size_.height; ++depth) {
    const float sway = (1 + 0.06F * depth) * std::sin(9 * std::sqrt(depth + 4.F) - ripple);
    draw_row(size_.height - depth, to_next_pixel(-top_left.y), 110 - 100 * depth / size_.height,
             top_left.x + sway, waterline + depth, out);
  }
}

void Sprite::draw_row(int row, unsigned lower, unsigned opacity, float left, int y,
                      ImageView out) const {
  if (y < 0 || y >= out.height) return;
  const Packed* const above = &pixels_[row * stride_];
  const Packed* const below = above + stride_;
  const int start = static_cast<int>(std::floor(left));
  const unsigned righter = to_next_pixel(left);
  const int end = std::min(size_.width + 1, out.width - start);
  for (int x = std::max(0, -start); x < end; ++x) {
    if ((above[x] | below[x] | above[x + 1] | below[x + 1]) == 0) continue;
    const Packed over = scaled(
        blend(blend(above[x], below[x], lower), blend(above[x + 1], below[x + 1], lower), righter),
        opacity);
    Rgba& pixel = out(start + x, y);
    pixel = unpack(over + scaled(pack(pixel), 256 - unpack(over).a));
  }
}

}  // namespace filterscope::demo
