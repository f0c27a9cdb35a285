#include "ui/state/saved_state.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "filters/presets/preset.hpp"
#include "media/output/partial_file.hpp"
#include "ui/state/stored_json.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

fs::path settings_file() {
  return state_file("window.json");
}

fs::path boxes_file() {
  return state_file("boxes.json");
}

}  // namespace

fs::path SavedState::stages_file() {
  return state_file("last.toml");
}

SavedState::SavedState(bool remembers) : saves_(remembers) {
  const auto read = [&](const fs::path& file, const auto& take) {
    try {
      if (std::error_code absent; remembers && exists(file, absent)) take(file);
    } catch (const Error& error) {
      const fs::path aside = fs::path(file).replace_filename("unread-" + file.filename().string());
      std::error_code failure;
      rename(file, aside, failure);
      saves_ = saves_ && !failure;
      problems_.push_back(
          fmt::format("{}{}", error.what(), failure ? "" : "; it is kept as " + aside.string()));
    }
  };
  read(settings_file(), [&](const fs::path& file) { settings_ = read_settings(file); });
  read(boxes_file(), [&](const fs::path& file) { boxes_ = SavedBoxes(file); });
  read(stages_file(), [&](const fs::path& file) { stages_ = read_preset(file); });
}

void SavedState::save(const WindowSettings& settings, const Pipeline& stages,
                      const SavedBoxes& boxes) const {
  if (!saves_) return;
  write_settings(settings_file(), settings);
  save_file(stages_file(), preset_text(stages));
  boxes.save(boxes_file());
}

}  // namespace filterscope
