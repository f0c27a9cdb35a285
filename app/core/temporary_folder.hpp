#pragma once

#include <filesystem>
#include <string_view>

namespace filterscope {

// A new folder that only this user can read, which is removed with all that it holds. Its functions
// throw Error.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  // Makes the folders in `name` too, and returns the file's path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace filterscope
