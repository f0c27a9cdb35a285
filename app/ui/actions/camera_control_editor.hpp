#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/camera_controls.hpp"

namespace filterscope {

// The controls of the camera that is playing, as the Camera menu shows them. Its functions throw
// Error.
class CameraControlEditor {
 public:
  // Asks the camera. Without one, there are no controls.
  void load(const std::optional<CameraAddress>& camera);
  const std::vector<CameraControl>& controls() const { return controls_; }

  // Changes the camera at once.
  void set(const std::string& key, const Value& value);
  // Remembers what set() has changed. It writes a file, so call it only when a drag is over.
  void commit();
  void reset();

 private:
  CameraAddress camera_;
  std::vector<CameraControl> controls_;
  bool has_changes_ = false;
};

}  // namespace filterscope
