// What the canvas's modes share.
#pragma once

#include <optional>
#include <string>

#include "ui/render/texture_cache.hpp"
#include "ui/widgets/widgets.hpp"

namespace filterscope {

// A short label on a rounded background, which starts, is centred or ends at `x`.
void draw_chip(std::string_view text, double x, double y, Align side);
// A paragraph in the middle of an area.
void draw_banner(const std::string& text, const Rect& area);

// Covers an area with an invisible ImGui item that takes every mouse button.
void capture_pointer(const Rect& area);
// Follows capture_pointer().
bool was_clicked_without_drag();
// Follows capture_pointer(). `pointer` is its position within the transform's area.
void zoom_and_pan(ViewTransform& transform, Point pointer, bool has_left_button = true);

struct PixelPosition {
  int x = 0;
  int y = 0;
};
// The one under a point, unless that is off the picture.
std::optional<PixelPosition> pixel_under(const ViewTransform& transform, Point point, Size picture);

// Where a box of this size goes, near the pointer and within the area.
Rect beside_pointer(double width, double height, const Rect& area, double clearance = 0);

// One of the pictures that are being compared.
struct ComparedImage {
  std::string_view label;
  std::shared_ptr<const Image> image;
};
// Enlarges each around a pixel, and gives that pixel's values.
void draw_magnifier(TextureCache& textures, std::span<const ComparedImage> compared_images,
                    Alpha alpha, PixelPosition at, const Rect& area);

}  // namespace filterscope
