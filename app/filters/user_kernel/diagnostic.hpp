#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backend/user_kernel/build.hpp"

namespace filterscope {

// What is wrong on one line of a user's kernel.
struct Diagnostic {
  int line = 1;
  std::string text;
  bool is_warning = false;
  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

bool has_errors(const Diagnostics& diagnostics);

// One for each line that it concerns. One with no line is put on `run_line`.
Diagnostics describe(const user_kernel::Mistake& mistake, Size picture, int run_line);

// A line "FILE:LINE: text" for each, with no newline after the last.
std::string as_lines(const Diagnostics& diagnostics, std::string_view path);

}  // namespace filterscope
