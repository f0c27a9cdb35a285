#include "detect/inference/faces/tile_pixels.hpp"

#include <cmath>

#include "kernels/rotate.hpp"

namespace filterscope::inference {
namespace {

ConstImageView part_under(const Tile& tile, ConstImageView picture) {
  const auto place = [](int scaled, int whole, int pixels) {
    return static_cast<int>(std::lround(1.0 * scaled * pixels / whole));
  };
  const int left = place(tile.left, tile.whole.width, picture.width);
  const int top = place(tile.top, tile.whole.height, picture.height);
  return {picture.row(top) + left,
          place(tile.left + tile.size.width, tile.whole.width, picture.width) - left,
          place(tile.top + tile.size.height, tile.whole.height, picture.height) - top,
          picture.pitch};
}

}  // namespace

ConstImageView pixels_of(const Tile& tile, ConstImageView picture, ImageView spare, Queue& queue) {
  if (tile.degrees == 0) return part_under(tile, picture);
  const auto [x, y] = tile.to_picture(0.5F, 0.5F, picture.size());
  const auto [end_x, end_y] = tile.to_picture(tile.size.width + 0.5F, 0.5F, picture.size());
  const RotatedGrid grid{x, y, (end_x - x) / tile.size.width, (end_y - y) / tile.size.width};
  const ImageView corner{spare.data, tile.size.width, tile.size.height, spare.pitch};
  queue.dispatch([&](auto& context) { rotate(picture, grid, corner, context); });
  return corner;
}

TensorParams tensor_for(const Tile& tile, Size input) {
  return {.size = input, .scaled = tile.size, .levels = {.order = ChannelOrder::bgr, .gain = 1}};
}

}  // namespace filterscope::inference
