#include "media/camera_controls.hpp"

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

void remember_camera_controls(const CameraAddress& camera) {
  const media::Device device(current_path(camera));
  media::store_controls(media::control_store_path(), camera.identity,
                        media::V4l2Controls(device).values());
}

void reset_camera_controls(const CameraAddress& camera) {
  const media::Device device(current_path(camera));
  const media::V4l2Controls controls(device);
  controls.apply(controls.defaults());
  media::store_controls(media::control_store_path(), camera.identity, {});
}

}  // namespace filterscope
