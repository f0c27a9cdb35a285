#include "media/camera_controls.hpp"

#include <algorithm>

#include "media/camera.hpp"
#include "media/camera/controls/control_store.hpp"
#include "media/camera/controls/v4l2_controls.hpp"
#include "media/camera/device.hpp"

namespace filterscope {

std::vector<CameraControl> read_camera_controls(const CameraAddress& camera) {
  const media::Device device(current_path(camera));
  return media::V4l2Controls(device).list();
}

void set_camera_control(const CameraAddress& camera, std::string_view key, const Value& value) {
  const media::Device device(current_path(camera));
  media::V4l2Controls(device).set(key, value);
}

void remember_camera_controls(const CameraAddress& camera, std::span<const std::string> keys) {
  GivenValues stored = media::load_controls(media::control_store_path(), camera.identity);
  for (const CameraControl& control : read_camera_controls(camera)) {
    const std::string& key = control.param.key;
    if (std::ranges::find(keys, key) != keys.end()) stored[key] = control.value;
  }
  media::store_controls(media::control_store_path(), camera.identity, stored);
}

void reset_camera_controls(const CameraAddress& camera) {
  const media::Device device(current_path(camera));
  const media::V4l2Controls controls(device);
  controls.apply(controls.defaults());
  media::store_controls(media::control_store_path(), camera.identity, {});
}

}  // namespace filterscope
