// Files and folders for tests.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/temporary_folder.hpp"

namespace filterscope::test {

class TempDir : public TemporaryFolder {
 public:
  std::string operator/(std::string_view name) const { return path() / name; }
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

std::filesystem::path source_dir();

// The folder `data` of the optional sample material, if it has all of these. That is in
// $FILTERSCOPE_SHARED, or else in the folder `shared` beside the checkout. A test that gets none
// skips.
std::optional<std::filesystem::path> sample_data(std::initializer_list<std::string_view> needed);

}  // namespace filterscope::test
