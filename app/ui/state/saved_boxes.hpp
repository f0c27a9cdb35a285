#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/status.hpp"

namespace filterscope {

// Absent unless `name` is that of a file or a folder, and not a keyword such as `demo`.
std::optional<std::filesystem::path> absolute_path(const std::string& name);

// A warning if the input's edits were made for a file that has changed since; otherwise empty.
std::string warning_of_changed_clip(const SourceSettings& input);

// What gave the window its boxes: the last detector, and for each recent source its files of boxes,
// its detector and its edits. It is stored as boxes.json.
class SavedBoxes {
 public:
  SavedBoxes() = default;
  // These throw Error.
  explicit SavedBoxes(const std::filesystem::path& file);
  // Keeps what another window has stored meanwhile about sources that this one has not changed.
  void save(const std::filesystem::path& file) const;

  void remember(const SourceSettings& input);
  // The input, with what was remembered for its source.
  SourceSettings recalled(SourceSettings input) const;
  // A warning if the source's file of boxes no longer exists; otherwise empty.
  std::string problem_with(const SourceSettings& input) const;
  // The one that the source's boxes were edited with, or else the input's own.
  Detection detection_for(const SourceSettings& input) const;
  const Detection& last_detection() const { return detection_; }

 private:
  struct Entry {
    std::string source;
    BoxRequest boxes;
    std::vector<std::string> more_boxes;
    Detection detection;
    BoxEdits edits;

    bool operator==(const Entry&) const = default;
  };

  static bool restores_files(const Entry& entry, const SourceSettings& input);
  const Entry* entry_for(const SourceSettings& input) const;

  void write(const std::filesystem::path& file) const;

  std::set<std::string> changed_;  // The sources whose entries this window has changed.
  Detection detection_;
  std::vector<Entry> entries_;  // The latest first.
};

}  // namespace filterscope
