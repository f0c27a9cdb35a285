#include <algorithm>

#include "media/camera.hpp"
#include "media/camera/device.hpp"
#include "media/camera/device_nodes.hpp"

namespace filterscope {
namespace {

// Empty for a node that is no camera.
std::optional<Camera> describe_node(const std::string& path) {
  try {
    const media::Device device(path);
    if (!device.can(V4L2_CAP_VIDEO_CAPTURE)) return std::nullopt;
    Camera camera{.path = path,
                  .name = device.name(),
                  .identity = device.identity(),
                  .is_loopback = device.is_loopback(),
                  .is_raw = device.can(V4L2_CAP_IO_MC)};
    if (camera.is_loopback && media::is_fed_by_this_process(path)) return std::nullopt;
    if (camera.is_raw) {
      camera.problem = "it gives only raw sensor data; make a camera of it with v4l2-relayd";
    } else {
      camera.modes = device.modes();
    }
    return camera;
  } catch (const Error& error) {
    // A webcam's later nodes carry its metadata.
    if (media::sysfs_attribute(path, "index") != "0") return std::nullopt;
    return Camera{
        .path = path, .name = media::sysfs_attribute(path, "name"), .problem = error.what()};
  }
}

}  // namespace

std::vector<Camera> list_cameras() {
  std::vector<Camera> cameras;
  for (const std::string& path : media::video_nodes()) {
    std::optional<Camera> camera = describe_node(path);
    if (!camera || (camera->is_raw && std::ranges::any_of(cameras, &Camera::is_raw))) continue;
    cameras.push_back(std::move(*camera));
  }
  return cameras;
}

std::string current_path(const CameraAddress& camera) {
  std::vector<std::string> paths = media::video_nodes();
  paths.insert(paths.begin(), camera.path);
  for (const std::string& path : paths) {
    try {
      const media::Device device(path);
      if (device.can(V4L2_CAP_VIDEO_CAPTURE) && device.identity() == camera.identity) return path;
    } catch (const Error&) {
      continue;  // It is gone, or its permissions are not set yet.
    }
  }
  throw Error("the camera is unplugged; plug it in again");
}

}  // namespace filterscope
