#pragma once

#include <cstdint>
#include <vector>

#include "media/demo/canvas.hpp"
#include "media/demo/packed.hpp"

namespace filterscope::demo {

enum class Facing : std::uint8_t { right, left };

// A finished figure, quick to draw at any fraction of a pixel.
class Sprite {
 public:
  explicit Sprite(const Canvas& canvas, Facing facing = Facing::right);

  Size size() const { return size_; }
  void draw(Point top_left, ImageView out) const;
  // Upside down beneath where draw() puts it, and swaying with `ripple`, an angle.
  void draw_reflection(Point top_left, float ripple, ImageView out) const;

 private:
  // Draws a blend of the rows `row - 1` and `row`, with `lower` 256ths of the second.
  void draw_row(int row, unsigned lower, unsigned opacity, float left, int y, ImageView out) const;

  Size size_;
  int stride_;
  std::vector<Packed> pixels_;  // Multiplied by alpha, within a transparent border of one pixel.
};

}  // namespace filterscope::demo
