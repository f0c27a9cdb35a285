#include "ui/actions/camera_control_editor.hpp"

#include <utility>

namespace filterscope {

void CameraControlEditor::load(const std::optional<CameraAddress>& camera) {
  controls_.clear();
  has_changes_ = false;
  if (!camera) return;
  camera_ = *camera;
  controls_ = read_camera_controls(camera_);
}

void CameraControlEditor::set(const std::string& key, const Value& value) {
  for (CameraControl& control : controls_) {
    if (control.param.key != key || control.value == value) continue;
    set_camera_control(camera_, key, value);
    control.value = value;
    has_changes_ = true;
  }
}

void CameraControlEditor::commit() {
  if (!std::exchange(has_changes_, false)) return;
  // The camera may have rounded a value, and a switch frees or takes over another control.
  controls_ = read_camera_controls(camera_);
  remember_camera_controls(camera_);
}

void CameraControlEditor::reset() {
  reset_camera_controls(camera_);
  controls_ = read_camera_controls(camera_);
}

}  // namespace filterscope
