#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "media/descriptor.hpp"
#include "media/input_files.hpp"

namespace filterscope {

// Whether it takes bytes without anything being replaced: standard output, a pipe, a device.
bool is_stream(const std::filesystem::path& path);

// Absolute, and with its links followed as far as it exists.
std::filesystem::path resolved_path(const std::filesystem::path& path);

// Throws unless `target` may be written: UsageError if it is the source or one of its images, and
// Error if it exists without leave to replace it.
void check_replaceable(const std::filesystem::path& target, bool overwrite,
                       const media::InputFiles& inputs = {});

// A file that grows as NAME.partial.EXT and takes its name once it is whole. It never touches an
// older partial file, which may be all that is left of a recording. A pipe or a device is written
// directly. Its functions throw Error.
class PartialFile {
 public:
  PartialFile(const std::filesystem::path& target, bool overwrite);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();  // Removes a file that was neither committed nor kept.

  const std::filesystem::path& path() const { return path_; }
  bool is_direct() const { return path_ == target_; }
  // Completes "cannot" in a message.
  const std::string& action() const { return action_; }

  void write(std::span<const std::uint8_t> bytes);
  void write(std::string_view text) {
    write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  }
  void commit();
  void keep() { is_settled_ = true; }

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
  std::string action_;
  bool overwrite_;
  bool is_settled_ = false;
  media::Descriptor file_;
};

// Makes the folder, and replaces the file only once the new one is whole. Throws Error.
void save_file(const std::filesystem::path& path, std::string_view content, bool overwrite = true);

}  // namespace filterscope
