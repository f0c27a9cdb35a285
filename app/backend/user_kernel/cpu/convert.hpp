// The emulator's twins of the conversions in kernels/user_kernel/support.hpp.
#pragma once

#include "kernels/user_kernel/support.hpp"

namespace filterscope::user_kernel {

void convert(Pixels from, Pixels to, CpuContext& context);
void convert(Pixels from, ConstImageView original, ImageView to, CpuContext& context);

}  // namespace filterscope::user_kernel
