#include <fmt/core.h>

#include "ui/panels/canvas/overlays.hpp"

namespace filterscope {
namespace {

constexpr int kReach = 6;
constexpr int kCells = 2 * kReach + 1;

// Returns the pixel in the middle.
Rgba draw_cells(const Framebuffer& picture, PixelPosition at, const Rect& square) {
  const Crop crop = Crop{at.x - kReach, at.y - kReach, {kCells, kCells}}.within(picture.size());
  const Image pixels = picture.download(crop);
  const double cell = square.width / kCells;
  const auto rect_of = [&](int x, int y) {
    return Rect{square.x + (x - at.x + kReach) * cell, square.y + (y - at.y + kReach) * cell, cell,
                cell};
  };
  fill(square, colour::kField);
  for (int y = 0; y < crop.size.height; ++y) {
    for (int x = 0; x < crop.size.width; ++x) {
      const auto [r, g, b, a] = pixels.view()(x, y);
      fill(intersection(rect_of(crop.x + x, crop.y + y), square), IM_COL32(r, g, b, a));
    }
  }
  outline(inset(rect_of(at.x, at.y), -1, -1), IM_COL32_BLACK, 0);
  outline(rect_of(at.x, at.y), IM_COL32_WHITE, 0);
  return pixels.view()(at.x - crop.x, at.y - crop.y);
}

}  // namespace

void draw_magnifier(TextureCache& textures, std::span<const ComparedImage> compared_images,
                    Alpha alpha, PixelPosition at, const Rect& area) {
  const UseFont font(Font::small);
  const double side = kCells * px(12);
  const double gap = px(8);
  const double line = px(20);
  const Rect plate =
      beside_pointer(gap + compared_images.size() * (side + gap), side + 3 * line + gap, area);
  fill(plate, colour::kCard, px(8));
  draw_text(fmt::format("x {}   y {}", at.x, at.y), {plate.x, plate.y + px(2), plate.width, line},
            colour::kMuted, Align::centre);
  for (double x = plate.x + gap; const auto& [label, image] : compared_images) {
    const Rect square{x, plate.y + line + px(4), side, side};
    const auto [r, g, b, a] = draw_cells(textures.picture_of(image).framebuffer(), at, square);
    const std::string values = alpha == Alpha::opaque ? fmt::format("R {}   G {}   B {}", r, g, b)
                                                      : fmt::format("{}  {}  {}  A {}", r, g, b, a);
    draw_text(label, {x, square.bottom() + px(2), side, line}, colour::kMuted, Align::centre);
    draw_text(values, {x, square.bottom() + line, side, line}, colour::kText, Align::centre);
    x += side + gap;
  }
}

}  // namespace filterscope
