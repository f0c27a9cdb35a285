// In a batch, {name} in a file's name stands for the source's name without its ending, and {ext}
// for the ending. That has no dot, except at the end of a pattern that lacks one before it.
#pragma once

#include <string>
#include <string_view>

namespace filterscope {

bool is_name_pattern(std::string_view text);

std::string fill_name(std::string_view pattern, const std::string& source);
// The same for a target of -o, in which a percent sign of the source's must not be taken for a
// number.
std::string fill_target(std::string_view pattern, const std::string& source);

}  // namespace filterscope
