#pragma once

#include <vector>

#include "media/camera/virtual/yuyv.hpp"

namespace filterscope::media {

// A crossed-out camera on dark grey. It has no words, since a call mirrors one's own picture.
std::vector<std::uint8_t> draw_camera_off_card(const YuyvFormat& format);

}  // namespace filterscope::media
