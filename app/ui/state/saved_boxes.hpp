#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/status.hpp"

namespace filterscope {

// Absent unless `name` is that of a file or a folder, and not a keyword such as `demo`.
std::optional<std::filesystem::path> absolute_path(const std::string& name);

// What gave the window its boxes: the last detector, and for each recent source its file of boxes,
// the boxes that were drawn and the classes that were hidden. It is stored as boxes.json.
class SavedBoxes {
 public:
  SavedBoxes() = default;
  // These throw Error.
  explicit SavedBoxes(const std::filesystem::path& file);
  void save(const std::filesystem::path& file) const;

  void remember(const Input& input);
  // The input, with what was remembered for its source.
  Input recalled(Input input) const;
  // A warning if the source's file of boxes no longer exists; otherwise empty.
  std::string problem_with(const Input& input) const;
  const Detection& last_detection() const { return detection_; }

 private:
  struct Entry {
    std::string source;
    BoxRequest boxes;
    BoxEdits edits;
  };

  const Entry* entry_for(const Input& input) const;

  Detection detection_;
  std::vector<Entry> entries_;  // The latest first.
};

}  // namespace filterscope
