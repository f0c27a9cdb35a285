// The kernels in portable/ are written once, as calls of fill_pixels(). This compiles for the CPU
// those that have no vectorised version in this folder.
#include "filterscope/context.hpp"
#include "kernels/cpu/parallel.hpp"

namespace filterscope {
using ThisContext = CpuContext;
}

#include "kernels/portable/align_frame.hpp"
#include "kernels/portable/denoise.hpp"
#include "kernels/portable/encoder_planes.hpp"
#include "kernels/portable/resample_nearest.hpp"
