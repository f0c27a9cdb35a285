#pragma once

#include <functional>
#include <string>

namespace filterscope {

// Hears one line that the user should know, and that stops nothing.
using Note = std::function<void(const std::string&)>;

}  // namespace filterscope
