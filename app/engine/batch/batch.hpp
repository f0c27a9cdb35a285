// Exports several sources, each alone.
#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include "core/note.hpp"
#include "engine/status.hpp"

namespace filterscope {

// The names, with each folder replaced by its images and videos. `note` hears what is passed over.
// Throws UsageError for a camera, a URL or standard input, and Error if there is nothing to filter.
std::vector<std::string> batch_sources(std::span<const std::string> names, const Note& note);

struct BatchFile {
  SourceSettings input;
  std::string target;                   // As -o spells it.
  std::vector<std::string> side_files;  // Also written. Empty names and `-` are ignored.
};

struct BatchResult {
  std::size_t files = 0;
  std::size_t written = 0;
  std::vector<std::string> failed;  // The sources.

  bool is_complete() const { return written == files; }
  // "filtered 3 of 5 files; these failed: a.mp4, b.mp4".
  std::string text() const;
};

class Batch {
 public:
  using Progress = std::function<void(const OutputProgress&)>;
  // Exports the file at this place in the batch, and returns whether the output is whole.
  using ExportFile = std::function<bool(std::size_t, const Note&, const Progress&)>;

  // Throws UsageError if two sources would be written to one name, or any over a file that is read.
  Batch(std::vector<BatchFile> files, const Pipeline& pipeline);

  const std::vector<BatchFile>& files() const { return files_; }
  bool would_replace() const;

  // Makes the folders, and goes on past a file that fails. `note` hears each failure and warning,
  // after the name of its source. Throws only DeviceLost.
  BatchResult run(const ExportFile& export_file, const Note& note, const Progress& progress,
                  const std::stop_token& stop) const;

 private:
  std::vector<BatchFile> files_;
};

}  // namespace filterscope
