#pragma once

#include <string>
#include <string_view>

namespace filterscope::user_kernel {

// Rewrites a user's kernel so that a wild access, a trap or an endless loop ends its thread and is
// noted in the Mailbox with its line. A child process alone is not enough: on some GPUs a fault in
// one process stops OpenGL in all.
//
// `ptx` is NVRTC's, with line information.
std::string guarded(std::string_view ptx);

// A driver refuses PTX that says it is from a later release of CUDA, so this lowers that version to
// the driver's, which is 12020 for 12.2.
std::string for_driver(std::string ptx, int driver_version);

}  // namespace filterscope::user_kernel
