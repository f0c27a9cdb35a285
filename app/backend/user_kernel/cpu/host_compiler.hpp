#pragma once

#include <stop_token>

#include "backend/user_kernel/build.hpp"

namespace filterscope::user_kernel {

// Builds two shared libraries with $CXX, or else with c++: an optimised one, and one that reports
// each of its steps. Throws Error if the compiler is missing or takes too long.
Build compile_for_cpu(const Source& source, const std::stop_token& stop);

}  // namespace filterscope::user_kernel
