// Reads NAME[:KEY=VALUE]..., as stages and encoders are written.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace filterscope {

// There is at least one field. A colon after a backslash is part of its field.
std::vector<std::string> split_at_colons(std::string_view text);

// The values by key. Throws UsageError for a field with no equals sign, or a key that comes twice.
std::map<std::string, std::string> split_at_equals(std::span<const std::string> fields);

}  // namespace filterscope
