// A thread owns four pixels, as in fill_pixels.cuh. Nothing is in shared memory, and memory
// bandwidth bounds the speed.
#include "kernels/gray.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

void gray(ConstImageView in, ImageView out, CudaContext& context) {
  fill_pixels(out, context, [=] __device__(int x, int y) { return gray_pixel(in(x, y)); });
}

}  // namespace filterscope
