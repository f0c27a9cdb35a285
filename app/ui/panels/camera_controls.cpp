#include "ui/panels/panels.hpp"
#include "ui/widgets/param_control.hpp"

namespace filterscope {

void draw_camera_controls(CameraControlEditor& editor, Toasts& toasts,
                          const EngineSnapshot& snapshot) {
  if (ImGui::IsWindowAppearing()) {
    const EngineStatus& status = snapshot.status;
    const bool is_connected = status.source && status.interruption.empty();
    toasts.attempt([&] { editor.load(is_connected ? status.source->camera : std::nullopt); });
  }
  if (editor.controls().empty()) return;

  const float width = ImGui::GetContentRegionAvail().x;
  const Button reset{.icon = Icon::reset, .label = "Reset"};
  ImGui::Indent(px(10));
  heading("Camera controls", width - px(10) - width_of(reset));
  ImGui::Unindent(px(10));
  ImGui::SameLine(0, 0);
  if (button("reset", reset)) toasts.attempt([&] { editor.reset(); });
  tooltip("Return to the camera's defaults", "Changes are remembered for each camera.");

  ImGui::PushItemWidth(width);
  for (const CameraControl& control : editor.controls()) {
    if (control.param.idle) continue;
    if (const std::optional<Value> value = param_control(control.param, control.value, toasts)) {
      toasts.attempt([&] { editor.set(control.param.key, *value); });
    }
  }
  ImGui::PopItemWidth();
  if (!ImGui::IsAnyMouseDown()) toasts.attempt([&] { editor.commit(); });
  ImGui::Separator();
}

}  // namespace filterscope
