#pragma once

#include <vector>

#include "core/box.hpp"
#include "kernels/tensor.hpp"

namespace filterscope::inference {

// How a family of detectors was trained to get its pictures.
struct InputFormat {
  enum class Anchor : std::uint8_t { centre, top_left };

  TensorLevels levels;
  Anchor anchor = Anchor::centre;
  bool truncates = false;  // The scaled size is rounded down, and not to the nearest pixel.
  // Boxes are placed as if the size and the padding had not been rounded. It is less exact, but the
  // code of YOLOv5 and of YOLOX does so.
  bool ignores_rounding = false;
};

// Fits a picture into a network's input with its proportions kept, and pads the rest.
class Letterbox {
 public:
  // With a `stride`, the padding ends at its next multiple, for a network that takes any size.
  Letterbox(Size picture, Size input, const InputFormat& format, int stride = 0);

  const TensorParams& tensor() const { return tensor_; }
  // From pixels of the input to fractions of the picture. Boxes that lie wholly in the padding go.
  void to_picture(std::vector<Box>& boxes) const;

 private:
  TensorParams tensor_;
  // Where the picture is taken to lie, in pixels of the input.
  float left_ = 0, top_ = 0, width_ = 0, height_ = 0;
};

// Cuts off what reaches outside the picture.
void clip_to_picture(std::vector<Box>& boxes);

}  // namespace filterscope::inference
