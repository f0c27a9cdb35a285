#pragma once

#include <imgui.h>

#include <algorithm>

#include "core/box.hpp"
#include "ui/render/view_transform.hpp"

namespace filterscope {

// Between the window's pixels and fractions of the source.
struct PictureMapping {
  Rect picture;
  bool mirror;

  Point fraction_at(ImVec2 pixel) const {
    const double x = std::clamp((pixel.x - picture.x) / picture.width, 0.0, 1.0);
    return {mirror ? 1 - x : x, std::clamp((pixel.y - picture.y) / picture.height, 0.0, 1.0)};
  }
  Rect rect_of(const Box& box) const {
    const double x = mirror ? 1 - box.center_x : box.center_x;
    return {picture.x + (x - box.width / 2) * picture.width,
            picture.y + (box.center_y - box.height / 2) * picture.height, box.width * picture.width,
            box.height * picture.height};
  }
};

}  // namespace filterscope
