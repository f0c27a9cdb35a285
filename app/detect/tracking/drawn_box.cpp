#include "detect/tracking/drawn_box.hpp"

#include <cmath>

namespace filterscope {

Box DrawnBox::box_at(std::int64_t frame) const {
  const auto next = keyframes.upper_bound(frame);
  if (next == keyframes.begin()) return next->second;
  const auto& [start, from] = *std::prev(next);
  if (next == keyframes.end()) return from;
  const float share = static_cast<float>(frame - start) / static_cast<float>(next->first - start);
  Box box = from;
  for (const auto value : {&Box::center_x, &Box::center_y, &Box::width, &Box::height})
    box.*value = std::lerp(from.*value, next->second.*value, share);
  return box;
}

}  // namespace filterscope
