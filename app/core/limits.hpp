// Every limit on input. Each is checked before memory is taken for what it limits.
#pragma once

#include <cstdint>

#include "core/view.hpp"

namespace filterscope {

inline constexpr int kMaxFrameSide = 16384;
inline constexpr std::int64_t kMaxFramePixels = 128'000'000;
inline constexpr int kMaxStages = 32;

// Throws Error if a frame of this size is empty or too large.
void check_frame_size(Size size);

}  // namespace filterscope
