#include "media/camera/virtual/loopback_advice.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "media/virtual_camera.hpp"

namespace filterscope::media {

LoopbackModule loopback_module() {
  std::error_code absent;
  if (std::filesystem::exists("/dev/v4l2loopback", absent)) {
    return LoopbackModule::loaded_with_control;
  }
  return std::filesystem::exists("/sys/module/v4l2loopback", absent) ? LoopbackModule::loaded
                                                                     : LoopbackModule::not_loaded;
}

std::string how_to_make_loopback(LoopbackModule state, const std::string& device) {
  if (state == LoopbackModule::loaded_with_control) {
    return fmt::format("make one with: sudo v4l2loopback-ctl add -x 1 -n {}{}{}",
                       kVirtualCameraName, device.empty() ? "" : " ", device);
  }
  const std::string number = device.substr(device.find_last_not_of("0123456789") + 1);
  const std::string load =
      fmt::format("sudo modprobe v4l2loopback {}exclusive_caps=1 card_label={}",
                  number.empty() ? "" : fmt::format("video_nr={} ", number), kVirtualCameraName);
  if (state == LoopbackModule::not_loaded) return "make one with: " + load;
  // modprobe silently ignores the options of a module that is loaded already.
  return "v4l2loopback is loaded already, so close the programs that use it and reload it: sudo "
         "modprobe -r v4l2loopback && " +
         load;
}

}  // namespace filterscope::media
