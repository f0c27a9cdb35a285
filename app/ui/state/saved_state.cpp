#include "ui/state/saved_state.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "filters/presets/preset.hpp"
#include "media/output/partial_file.hpp"
#include "ui/state/stored_json.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBoxesFile = "boxes.json";

}  // namespace

fs::path SavedState::settings_file() {
  return state_file("window.json");
}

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
      problems.push_back(
          fmt::format("{}{}", error.what(), failure ? "" : "; it is kept as " + aside.string()));
    }
  };
  read(settings_file(), [&](const fs::path& file) { settings = read_settings(file); });
  read(state_file(kBoxesFile), [&](const fs::path& file) { boxes = SavedBoxes(file); });
  read(stages_file(), [&](const fs::path& file) { stages = read_preset(file); });
}

void SavedState::save(const Pipeline& current_stages) const {
  if (!saves_) return;
  write_settings(settings_file(), settings);
  save_file(stages_file(), preset_text(current_stages));
  boxes.save(state_file(kBoxesFile));
}

}  // namespace filterscope
