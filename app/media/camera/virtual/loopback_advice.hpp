#pragma once

#include <cstdint>
#include <string>

namespace filterscope::media {

enum class LoopbackModule : std::uint8_t {
  not_loaded,
  loaded,               // Its devices were fixed when it was loaded.
  loaded_with_control,  // Version 0.13 or later, which can add devices.
};

LoopbackModule loopback_module();

// What to run to get a v4l2loopback device. `device` is the /dev/videoN to make, or empty for any.
std::string how_to_make_loopback(LoopbackModule state, const std::string& device);

}  // namespace filterscope::media
