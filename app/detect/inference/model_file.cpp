#include "detect/inference/model_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace filterscope::inference {

void require_file(const std::filesystem::path& path, std::string_view remedy) {
  std::error_code absent;
  if (std::filesystem::is_regular_file(path, absent) && std::ifstream(path)) return;
  throw Error(fmt::format("cannot open {}; {}", path.string(), remedy));
}

void check_file_size(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  if (std::filesystem::file_size(path) <= max_bytes) return;
  throw Error(fmt::format("{} is past the limit of {} MB", path.string(), max_bytes >> 20));
}

Size checked_input_size(const std::filesystem::path& model, std::int64_t width,
                        std::int64_t height) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= kMaxModelInputSide)
    return {static_cast<int>(width), static_cast<int>(height)};
  throw Error(fmt::format("{} takes a picture of {}x{}, past the limit of 1 to {} pixels a side",
                          model.string(), width, height, kMaxModelInputSide));
}

}  // namespace filterscope::inference
