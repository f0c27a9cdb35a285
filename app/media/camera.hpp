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
  std::string identity;           // As in CameraAddress; empty if it could not be opened.
  std::vector<CameraMode> modes;  // Those that we can decode.
  std::string problem;            // Why it has no modes; usually empty.
  bool is_loopback = false;       // Another program feeds it.
  bool is_raw = false;            // A bare sensor, as behind Intel's IPU6, which needs libcamera.

  // False for an infrared or a grey camera, and for one with no modes.
  bool gives_colour() const;
};

// Capture devices in the order of their numbers. It leaves out metadata and output nodes and our
// own virtual camera, and has one entry for all the raw nodes of a machine.
std::vector<Camera> list_cameras();

// The one that `camera` stands for; null if there are none. A real colour camera comes first, then
// one that could not be opened, a virtual one, and only then an infrared one.
const Camera* choose_camera(std::span<const Camera> cameras);

// Where the camera is now, since it may get another number when it is plugged in again. Throws
// Error while it is unplugged.
std::string current_path(const CameraAddress& camera);

// Reads WxH[@FPS][:FORMAT]. Throws UsageError.
CameraMode parse_camera_mode(std::string_view text);

// The text that parse_camera_mode reads.
std::string to_text(const CameraMode& mode);

// The best of the modes that match `wanted`: the largest that gives 30 fps, or else the fastest.
// Unless it is asked for, a size past 1080p is a last resort.
std::optional<CameraMode> choose_camera_mode(std::span<const CameraMode> modes,
                                             const std::optional<CameraMode>& wanted);

}  // namespace filterscope
