// Checks of a model's files and of the input that it asks for. Each throws Error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "filterscope/view.hpp"

namespace filterscope::inference {

void require_file(const std::filesystem::path& path, std::string_view remedy);
void check_file_size(const std::filesystem::path& path, std::uintmax_t max_bytes);
Size checked_input_size(const std::filesystem::path& model, std::int64_t width,
                        std::int64_t height);

}  // namespace filterscope::inference
