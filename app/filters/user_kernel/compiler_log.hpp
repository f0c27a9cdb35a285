#pragma once

#include "filters/user_kernel/diagnostic.hpp"

namespace filterscope {

// The errors and warnings of NVRTC or of the host's compiler. What concerns no line of the user's
// is put on `run_line`.
Diagnostics read_compiler_log(const user_kernel::Build& build, int run_line);

}  // namespace filterscope
