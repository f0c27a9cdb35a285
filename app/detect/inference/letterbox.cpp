#include "detect/inference/letterbox.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::inference {

Letterbox::Letterbox(Size picture, Size input, const InputFormat& format, int stride)
    : tensor_{.size = input, .levels = format.levels} {
  const double scale =
      std::min(1.0 * input.width / picture.width, 1.0 * input.height / picture.height);
  const auto exact = [&](int side) { return std::max(side * scale, 1.0); };
  const auto whole = [&](int side) {
    return static_cast<int>(format.truncates ? exact(side) : std::nearbyint(exact(side)));
  };
  const Size scaled = tensor_.scaled = {whole(picture.width), whole(picture.height)};
  if (stride > 0) tensor_.size = {round_up(scaled.width, stride), round_up(scaled.height, stride)};
  width_ = static_cast<float>(format.ignores_rounding ? exact(picture.width) : scaled.width);
  height_ = static_cast<float>(format.ignores_rounding ? exact(picture.height) : scaled.height);
  if (format.anchor == InputFormat::Anchor::top_left) return;

  tensor_.left = (tensor_.size.width - scaled.width) / 2;
  tensor_.top = (tensor_.size.height - scaled.height) / 2;
  left_ = format.ignores_rounding ? (tensor_.size.width - width_) / 2 : tensor_.left;
  top_ = format.ignores_rounding ? (tensor_.size.height - height_) / 2 : tensor_.top;
}

void Letterbox::to_picture(std::vector<Box>& boxes) const {
  for (Box& box : boxes) {
    box.center_x = (box.center_x - left_) / width_;
    box.center_y = (box.center_y - top_) / height_;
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
