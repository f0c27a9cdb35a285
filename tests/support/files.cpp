#include "tests/support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <system_error>

namespace filterscope::test {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const fs::path& path, std::string_view content) {
  std::ofstream(path, std::ios::binary) << content;
}

fs::path source_dir() {
  return FILTERSCOPE_SOURCE_DIR;
}

std::optional<fs::path> sample_data(std::initializer_list<std::string_view> needed) {
  const char* const given = std::getenv("FILTERSCOPE_SHARED");
  const fs::path data = (given != nullptr ? given : source_dir() / ".." / "shared") / "data";
  const auto is_there = [&](std::string_view name) { return fs::exists(data / name); };
  return std::ranges::all_of(needed, is_there) ? std::optional(data) : std::nullopt;
}

}  // namespace filterscope::test
