#include "detect/inference/tile_pixels.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernels/cpu/parallel.hpp"

namespace filterscope::inference {
namespace {

// `u` and `v` count 256ths of a pixel from the middle of the first one.
Rgba interpolated_at(ConstImageView picture, unsigned u, unsigned v) {
  const int left = static_cast<int>(u / 256), right = std::min(left + 1, picture.width - 1);
  const int top = static_cast<int>(v / 256), bottom = std::min(top + 1, picture.height - 1);
  const Rgba a = picture(left, top), b = picture(right, top);
  const Rgba c = picture(left, bottom), d = picture(right, bottom);
  const unsigned across = u % 256, down = v % 256;
  const unsigned of_d = across * down, of_c = 256 * down - of_d, of_b = 256 * across - of_d;
  const unsigned of_a = 65536 - of_b - of_c - of_d;
  const auto mixed = [&](unsigned p, unsigned q, unsigned r, unsigned s) {
    return static_cast<std::uint8_t>((p * of_a + q * of_b + r * of_c + s * of_d + 32768) >> 16);
  };
  return {mixed(a.r, b.r, c.r, d.r), mixed(a.g, b.g, c.g, d.g), mixed(a.b, b.b, c.b, d.b), 255};
}

}  // namespace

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

void render_tile(ConstImageView picture, const Tile& tile, ImageView out) {
  const auto origin = tile.to_picture(0.5F, 0.5F, picture.size());
  const auto right = tile.to_picture(tile.size.width + 0.5F, 0.5F, picture.size());
  const float cosine = (right[0] - origin[0]) / tile.size.width;
  const float sine = (right[1] - origin[1]) / tile.size.width;
  const auto pixel_at = [=](int column, int row) -> Rgba {
    const float x = origin[0] + column * cosine - row * sine;
    const float y = origin[1] + column * sine + row * cosine;
    if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) return {0, 0, 0, 255};
    return interpolated_at(picture, std::max(static_cast<int>(x * 256) - 128, 0),
                           std::max(static_cast<int>(y * 256) - 128, 0));
  };
  // A row of the tile crosses many of the picture's. Under a narrow strip they stay in the cache.
  constexpr int kStrip = 32;
  parallel_rows(ceil_div(out.width, kStrip), [&](int strip) {
    const auto own = pixel_at;  // No store can change a local copy, so it stays in registers.
    const int left = strip * kStrip, end = std::min(left + kStrip, out.width);
    for (int row = 0; row < out.height; ++row) {
      Rgba* const line = out.row(row);
      for (int column = left; column < end; ++column) line[column] = own(column, row);
    }
  });
}

}  // namespace filterscope::inference
