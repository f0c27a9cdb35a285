// The file that keeps each camera's controls from one run to the next.
#pragma once

#include <filesystem>
#include <string>

#include "core/param.hpp"

namespace filterscope::media {

// In the user's folder for state.
std::filesystem::path control_store_path();

// Both throw Error, and leave the file alone, if it is damaged or from a later release.
GivenValues load_controls(const std::filesystem::path& store, const std::string& identity);
void store_controls(const std::filesystem::path& store, const std::string& identity,
                    const GivenValues& values);

}  // namespace filterscope::media
