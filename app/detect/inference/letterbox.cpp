#include "detect/inference/letterbox.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::inference {

Letterbox::Letterbox(Size picture, Size input, const InputFormat& format, int stride)
    : tensor_{.size = input, .levels = format.levels} {
  const double scale =
      std::min(1.0 * input.width / picture.width, 1.0 * input.height / picture.height);
  const auto scaled = [&](int side) {
    const double exact = std::max(side * scale, 1.0);
    return format.truncates ? exact : std::nearbyint(exact);
  };
  const double width = scaled(picture.width), height = scaled(picture.height);
  width_ = static_cast<float>(width);
  height_ = static_cast<float>(height);
  tensor_.scaled = {static_cast<int>(width), static_cast<int>(height)};
  if (stride > 0)
    tensor_.size = {round_up(tensor_.scaled.width, stride),
                    round_up(tensor_.scaled.height, stride)};
  if (format.anchor == InputFormat::Anchor::top_left) return;
  tensor_.left = (tensor_.size.width - tensor_.scaled.width) / 2;
  tensor_.top = (tensor_.size.height - tensor_.scaled.height) / 2;
}

void Letterbox::to_picture(std::vector<Box>& boxes) const {
  for (Box& box : boxes) {
    box.center_x = (box.center_x - tensor_.left) / width_;
    box.center_y = (box.center_y - tensor_.top) / height_;
    box.width /= width_;
    box.height /= height_;
  }
  std::erase_if(boxes, [](const Box& box) {
    return std::abs(box.center_x - 0.5F) >= (1 + box.width) / 2 ||
           std::abs(box.center_y - 0.5F) >= (1 + box.height) / 2;
  });
}

void clip_to_picture(std::vector<Box>& boxes) {
  const auto clip = [](float& centre, float& size) {
    const float from = std::max(centre - size / 2, 0.0F), to = std::min(centre + size / 2, 1.0F);
    centre = (from + to) / 2;
    size = to - from;
  };
  for (Box& box : boxes) {
    clip(box.center_x, box.width);
    clip(box.center_y, box.height);
  }
}

}  // namespace filterscope::inference
