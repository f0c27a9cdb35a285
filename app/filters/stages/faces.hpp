#pragma once

#include <algorithm>
#include <vector>

#include "core/box.hpp"

namespace filterscope {

// The boxes that are named `face`, and can be believed.
inline std::vector<Box> faces_among(std::vector<Box> boxes) {
  std::erase_if(boxes, [](const Box& box) {
    return box.name != "face" || box.width <= 0 || box.height <= 0;
  });
  return boxes;
}

}  // namespace filterscope
