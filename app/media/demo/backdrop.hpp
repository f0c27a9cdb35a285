#pragma once

#include "core/image.hpp"

namespace filterscope::demo {

inline constexpr Size kFrameSize{1280, 720};
inline constexpr int kRoadRow = 446;
inline constexpr int kWaterRow = 528;

// All that stands still above the water: a sunset, mountains, a city and a stone bridge.
Image paint_backdrop();

}  // namespace filterscope::demo
