#include "ui/actions/preset_loader.hpp"

#include "engine/preset_detection.hpp"

namespace filterscope {

Pipeline without_code(Pipeline stages) {
  for (StageConfig& stage : stages) stage.enabled &= !stage.type().runs_code;
  return stages;
}

void PresetLoader::load(Pipeline stages, const std::string& name) {
  pipeline = without_code(stages);
  tab = SideTab::filters;
  if (has_regions(stages) && input.has_source() && !input.current().has_boxes()) {
    dialogs.toasts.add(
        {Notice::Level::warning,
         "these stages go by boxes, and there are none; find or draw some in the Boxes tab"});
  }
  if (runs_code(stages)) dialogs.unconfirmed = {name, std::move(stages)};
}

void PresetLoader::load(const BuiltInPreset& preset) {
  if (!preset.detector.empty() && !input.current().has_boxes())
    input.choose_detector(std::string(preset.detector));
  load(preset.pipeline(backend), std::string(preset.name));
}

void PresetLoader::load_file(const std::string& path) {
  dialogs.toasts.attempt([&] {
    Pipeline stages = read_preset(path);
    const PresetDetector detector = read_preset_detector(path);
    if (!detector.name.empty() && !input.current().has_boxes())
      input.set_detection(
          with_preset_detector({.names = input.current().detection.names}, detector, path));
    load(std::move(stages), path);
  });
}

void PresetLoader::ask_for_file() {
  dialogs.file.ask_to_open("Open a preset", [this](const auto& path) { load_file(path); });
}

}  // namespace filterscope
