// What PTX and the host's assembly have in common.
#pragma once

#include <sstream>
#include <string>
#include <string_view>

namespace filterscope::user_kernel {

// The number in the .file directive of a source, by which each .loc directive names it. Empty if
// there is none.
inline std::string file_number(std::string_view assembly, std::string_view name) {
  const std::string quoted = std::string(name) + '"';
  for (std::size_t at = 0; (at = assembly.find(".file", at)) != std::string_view::npos; ++at) {
    const std::string_view directive = assembly.substr(at, assembly.find('\n', at) - at);
    if (directive.find(quoted) == std::string_view::npos) continue;
    std::string word, number;
    std::istringstream{std::string(directive)} >> word >> number;
    return number;
  }
  return "";
}

}  // namespace filterscope::user_kernel
