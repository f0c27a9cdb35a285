#pragma once

#include <cstdlib>
#include <filesystem>

namespace filterscope {

// Ours within the folder that an XDG variable names, or within its usual place in the home folder.
inline std::filesystem::path user_folder(const char* variable, const char* usual) {
  const auto value_of = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  const std::filesystem::path named = value_of(variable);
  return (named.is_absolute() ? named : value_of("HOME") / usual) / "filterscope";
}

}  // namespace filterscope
