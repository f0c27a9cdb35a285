// The V4L2 cameras of this machine, and their modes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "media/source.hpp"

namespace filterscope {

struct Camera {
  std::string path;  // "/dev/video0".
  std::string name;
  std::vector<CameraMode> modes;  // Those that we can decode.
  std::string problem;            // Why it could not be asked for its modes; usually empty.
  bool loopback = false;          // Another program feeds it.
};

// Capture devices in the order of their numbers, without metadata and output nodes.
std::vector<Camera> list_cameras();

// Reads WxH[@FPS][:FORMAT]. Throws UsageError.
CameraMode parse_camera_mode(std::string_view text);

// The text that parse_camera_mode reads.
std::string to_text(const CameraMode& mode);

// The best of the modes that agree with `wish`: the largest that gives 30 fps, or else the fastest.
// Unless wished for, a size past 1080p is a last resort.
std::optional<CameraMode> choose_camera_mode(std::span<const CameraMode> modes,
                                             const std::optional<CameraMode>& wish);

}  // namespace filterscope
