#pragma once

#include <algorithm>

#include "core/box.hpp"

namespace filterscope {

inline float area(const Box& box) {
  return box.width * box.height;
}

inline float shared_area(const Box& a, const Box& b) {
  const auto shared = [](float centre_a, float size_a, float centre_b, float size_b) {
    return std::max(std::min(centre_a + size_a / 2, centre_b + size_b / 2) -
                        std::max(centre_a - size_a / 2, centre_b - size_b / 2),
                    0.0F);
  };
  return shared(a.center_x, a.width, b.center_x, b.width) *
         shared(a.center_y, a.height, b.center_y, b.height);
}

// The area that two boxes share, over the area that they cover: from 0 to 1.
inline float overlap(const Box& a, const Box& b) {
  const float both = shared_area(a, b);
  return both > 0 ? both / (area(a) + area(b) - both) : 0;
}

}  // namespace filterscope
