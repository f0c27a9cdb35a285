// The small files in which the window keeps things from one run to the next.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <functional>
#include <string_view>

#include "core/limits.hpp"

namespace filterscope {

// In the user's folder for state.
std::filesystem::path state_file(std::string_view name);

// Calls `take` with the file's content, if there is a file. Throws Error if it is damaged or from a
// later release; it must then not be replaced.
void read_stored(const std::filesystem::path& file,
                 const std::function<void(const nlohmann::ordered_json&)>& take,
                 std::int64_t max_bytes = kMaxSettingsBytes);

// Throws Error.
void write_stored(const std::filesystem::path& file, const nlohmann::ordered_json& fields);

}  // namespace filterscope
