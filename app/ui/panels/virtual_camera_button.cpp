#include <fmt/core.h>

#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

// From the longest to the shortest.
std::vector<std::string> camera_button_labels(const std::optional<VirtualCameraStatus>& camera) {
  if (!camera) return {"Virtual camera", ""};
  if (camera->watchers.empty()) return {"Virtual camera is on", "On", ""};
  const std::size_t count = camera->watchers.size();
  return {describe_watchers(*camera), fmt::format("{} watching", count), std::to_string(count)};
}

void explain_running_camera(const VirtualCameraStatus& camera) {
  const std::string outputs = describe_outputs(camera);
  std::string detail = outputs.empty()
                           ? "It is waiting for PipeWire to return."
                           : fmt::format("It is \"{}\", {} × {}, through {}.", kVirtualCameraName,
                                         camera.size.width, camera.size.height, outputs);
  if (!camera.watchers.empty()) detail += fmt::format("\n{}.", describe_watchers(camera));
  if (camera.shows_card) detail += "\nThere is no filtered picture now, so it shows a plain card.";
  if (camera.watchers.empty() && camera.on_pipewire && camera.device.empty()) {
    detail += fmt::format("\nHint: {}.", kPipeWireBrowserHint);
  }
  tooltip("Stop the virtual camera", detail);
}

}  // namespace

void draw_virtual_camera_button(Engine& engine, Toasts& toasts, const EngineStatus& status,
                                const Rect& room) {
  const std::optional<VirtualCameraStatus>& camera = status.virtual_camera;
  Button look{.icon = Icon::broadcast, .on = camera.has_value()};
  if (camera && !camera->watchers.empty()) look.icon_colour = colour::kError;
  const std::vector<std::string> labels = camera_button_labels(camera);
  for (const std::string& label : labels) {
    look.label = label;
    if (width_of(look) <= room.width) break;
  }
  if (!camera && width_of(look) > room.width) return;  // An export's progress has taken the room.

  move_to(room.x, room.y);
  const bool is_clicked = button("virtual camera", look);
  if (camera) {
    explain_running_camera(*camera);
    if (is_clicked) engine.stop_virtual_camera();
    return;
  }
  tooltip("Offer the filtered picture to a video call",
          fmt::format("Choose the camera \"{}\" there.", kVirtualCameraName));
  if (!is_clicked) return;
  toasts.attempt([&] {
    engine.start_virtual_camera(status.source ? virtual_camera_for(*status.source)
                                              : VirtualCameraRequest{});
  });
}

}  // namespace filterscope
