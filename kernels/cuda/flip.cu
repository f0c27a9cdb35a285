// A thread owns four pixels, as in fill_pixels.cuh. Nothing is in shared memory, and memory
// bandwidth bounds the speed.
#include "kernels/flip.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

void flip(ConstImageView in, ImageView out, CudaContext& context) {
  fill_pixels(out, context, [=] __device__(int x, int y) { return in(in.width - 1 - x, y); });
}

}  // namespace filterscope
