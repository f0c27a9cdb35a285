// The dialogs that the window opens by itself.
#include <fmt/core.h>

#include "ui/panels/panels.hpp"

namespace filterscope {

void draw_consent(std::optional<UnconfirmedPreset>& preset, Pipeline& pipeline) {
  if (!ImGui::IsPopupOpen("consent")) ImGui::OpenPopup("consent");
  if (!begin_dialog("consent", "This preset runs code", {560, 250})) return;

  std::string files;
  for (const StageConfig& stage : preset->pipeline) {
    if (stage.type().runs_code) files += "\n" + to_text(stage.value("file"));
  }
  ImGui::BeginChild("text", {0, -row_height() - px(8)});
  paragraph(
      fmt::format("{} compiles and runs these programs on your GPU. Run them only if you "
                  "trust where they came from.\n{}",
                  preset->name, files));
  ImGui::EndChild();
  const std::optional<bool> agrees = choose_between("Leave them off", "Run them");
  if (agrees == true) pipeline = preset->pipeline;
  if (agrees) preset.reset();
  ImGui::EndPopup();
}

void draw_device_lost(DeviceState& device, CommandRunner& commands) {
  if (!ImGui::IsPopupOpen("lost")) ImGui::OpenPopup("lost");
  if (!begin_dialog("lost", "The GPU has stopped", {560, 250})) return;
  paragraph(device.why_lost, colour::kMuted);
  ImGui::Dummy({0, px(4)});
  paragraph(
      "Your stages and settings are saved, with your own kernels switched off. Only a new "
      "process can use the GPU again.");
  if (const std::optional<bool> on_gpu = choose_between("Carry on with the CPU", "Restart")) {
    device.restarts_on = *on_gpu ? BackendKind::cuda : BackendKind::cpu;
    commands.run(command::quit);
  }
  ImGui::EndPopup();
}

}  // namespace filterscope
