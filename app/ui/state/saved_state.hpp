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
  static std::filesystem::path stages_file();

  // Unless it `remembers`, it has the defaults and saves nothing.
  explicit SavedState(bool remembers);

  const WindowSettings& settings() const { return settings_; }
  const std::optional<Pipeline>& stages() const { return stages_; }
  const SavedBoxes& boxes() const { return boxes_; }
  const std::vector<std::string>& problems() const { return problems_; }

  // Throws Error.
  void save(const WindowSettings& settings, const Pipeline& stages, const SavedBoxes& boxes) const;

 private:
  WindowSettings settings_;
  std::optional<Pipeline> stages_;
  SavedBoxes boxes_;
  std::vector<std::string> problems_;
  bool saves_;
};

}  // namespace filterscope
