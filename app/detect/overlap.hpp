#pragma once

#include <algorithm>

#include "core/box.hpp"

namespace filterscope {

// The area that two boxes share, over the area that they cover: from 0 to 1.
inline float overlap(const Box& a, const Box& b) {
  const auto shared = [](float centre_a, float size_a, float centre_b, float size_b) {
    return std::max(std::min(centre_a + size_a / 2, centre_b + size_b / 2) -
                        std::max(centre_a - size_a / 2, centre_b - size_b / 2),
                    0.0F);
  };
  const float both = shared(a.center_x, a.width, b.center_x, b.width) *
                     shared(a.center_y, a.height, b.center_y, b.height);
  return both > 0 ? both / (a.width * a.height + b.width * b.height - both) : 0;
}

}  // namespace filterscope
