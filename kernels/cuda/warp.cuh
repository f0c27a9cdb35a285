#pragma once

namespace filterscope {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFF;

}  // namespace filterscope
