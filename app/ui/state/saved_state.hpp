#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/runtime/pipeline.hpp"
#include "ui/state/saved_boxes.hpp"
#include "ui/state/window_settings.hpp"

namespace filterscope {

// The settings, boxes and stages that are kept from one run to the next. A file that cannot be read
// is renamed, and not replaced.
class SavedState {
 public:
  static std::filesystem::path settings_file();
  static std::filesystem::path stages_file();

  // Unless it `remembers`, it has the defaults and saves nothing.
  explicit SavedState(bool remembers);

  // Throws Error.
  void save(const Pipeline& current_stages) const;

  WindowSettings settings;
  std::optional<Pipeline> stages;
  SavedBoxes boxes;
  std::vector<std::string> problems;  // With the files that could not be read.

 private:
  bool saves_;
};

}  // namespace filterscope
