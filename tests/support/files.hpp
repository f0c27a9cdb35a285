// Files and folders for tests.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace filterscope::test {

// An empty folder, removed with all that it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

std::filesystem::path source_dir();

// The folder `data` of the optional sample material, if it has all of these. That is in
// $FILTERSCOPE_SHARED, or else in the folder `shared` beside the checkout. A test that gets none
// skips.
std::optional<std::filesystem::path> sample_data(std::initializer_list<std::string_view> needed);

}  // namespace filterscope::test
