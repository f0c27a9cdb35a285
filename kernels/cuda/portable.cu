// The kernels in portable/ are written once, as calls of fill_pixels(). This compiles them for
// CUDA.
#include "filterscope/context.hpp"
#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {
using ThisContext = CudaContext;
}

#include "kernels/portable/align_frame.hpp"
#include "kernels/portable/denoise.hpp"
#include "kernels/portable/encoder_planes.hpp"
#include "kernels/portable/resample_nearest.hpp"
