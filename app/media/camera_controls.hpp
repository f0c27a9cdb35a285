// A camera's own controls: exposure, gain, white balance, focus and zoom.
#pragma once

#include <string_view>
#include <vector>

#include "core/param.hpp"
#include "media/source.hpp"

namespace filterscope {

struct CameraControl {
  Param param;  // It is `idle` while the camera sets it automatically.
  Value value;
};

// Each function opens the camera only for a moment, so it works while a source streams from it, and
// never holds an unplugged one. They throw Error.

// Those that the camera has, with each automatic switch before the value that it replaces.
std::vector<CameraControl> read_camera_controls(const CameraAddress& camera);

// The camera takes the nearest value that it has.
void set_camera_control(const CameraAddress& camera, std::string_view key, const Value& value);

// Stores the controls as they are now, to be set again whenever this camera is opened.
void remember_camera_controls(const CameraAddress& camera);

// Sets every control to its default, and forgets what was stored.
void reset_camera_controls(const CameraAddress& camera);

}  // namespace filterscope
