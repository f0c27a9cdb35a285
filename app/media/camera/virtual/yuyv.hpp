#pragma once

#include <cstdint>
#include <span>

#include "core/image.hpp"

namespace filterscope::media {

// Webcams give YUYV, in BT.601 with limited range, so every program takes that.
struct YuyvFormat {
  Size size;  // The width is even.
  int fps = 30;

  int pitch() const { return 2 * size.width; }
  int bytes() const { return pitch() * size.height; }
};

// Rows with no padding between them.
using YuyvPicture = std::span<const std::uint8_t>;

}  // namespace filterscope::media
