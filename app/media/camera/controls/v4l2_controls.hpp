#pragma once

#include <linux/videodev2.h>

#include <functional>
#include <string_view>
#include <vector>

#include "media/camera_controls.hpp"

namespace filterscope::media {

class Device;

// Translates between a V4L2 device's controls and Params.
class V4l2Controls {
 public:
  // Returns false if the request failed, with the cause in errno.
  using Ioctl = std::function<bool(unsigned long request, void* argument)>;

  explicit V4l2Controls(Ioctl ioctl) : ioctl_(std::move(ioctl)) {}
  // The device must outlive this.
  explicit V4l2Controls(const Device& device);

  std::vector<CameraControl> list() const;
  // Those that the camera is not setting automatically.
  GivenValues values() const;
  GivenValues defaults() const;

  // Throws Error if the camera lacks the control or refuses.
  void set(std::string_view key, const Value& value) const;
  // Sets as many as it can, each automatic switch before the value that it replaces.
  void apply(const GivenValues& values) const;

 private:
  Ioctl ioctl_;
};

// The one control that we set without being asked: it is on unless the user turns it off.
inline constexpr const char* kSteadyRateKey = "steady_rate";

}  // namespace filterscope::media
