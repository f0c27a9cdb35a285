#include <fmt/core.h>

#include <utility>

#include "media/virtual_camera.hpp"

namespace filterscope {

std::string describe_outputs(const VirtualCameraStatus& status) {
  if (!status.on_pipewire) return status.device;
  return status.device.empty() ? "PipeWire" : "PipeWire and " + status.device;
}

std::string describe_watchers(const VirtualCameraStatus& status) {
  const std::vector<std::string>& names = status.watchers;
  if (names.empty()) return "no program is watching";
  std::string list = names.front();
  for (std::size_t i = 1; i < names.size(); ++i) {
    list += (i + 1 < names.size() ? ", " : " and ") + names[i];
  }
  return list + (names.size() == 1 ? " is watching" : " are watching");
}

std::function<void(const VirtualCameraStatus&)> announce_changes(Note note) {
  return [note = std::move(note),
          last = VirtualCameraStatus{}](const VirtualCameraStatus& now) mutable {
    const VirtualCameraStatus before = std::exchange(last, now);
    if (before.on_pipewire && !now.on_pipewire) {
      note("PipeWire has stopped; the virtual camera will return with it");
    } else if (describe_outputs(now) != describe_outputs(before)) {
      note(fmt::format("the virtual camera is on, through {}", describe_outputs(now)));
      if (now.device.empty()) note(kPipeWireBrowserHint);
    }
    if (now.watchers != before.watchers) note(describe_watchers(now));
  };
}

}  // namespace filterscope
