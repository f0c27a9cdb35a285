#pragma once

#include "filters/presets/preset.hpp"
#include "ui/actions/source_settings_editor.hpp"
#include "ui/state/dialogs.hpp"
#include "ui/state/window_settings.hpp"

namespace filterscope {

// With those that run code switched off.
Pipeline without_code(Pipeline stages);

// Replaces the stages with a preset's, and shows their tab. Those that run code are off until the
// user agrees.
struct PresetLoader {
  Pipeline& pipeline;
  SideTab& tab;
  SourceSettingsEditor& input;
  Dialogs& dialogs;
  BackendKind backend;

  void load(Pipeline stages, const std::string& name);
  void load(const BuiltInPreset& preset);
  void load_file(const std::string& path);
  void ask_for_file();
};

}  // namespace filterscope
