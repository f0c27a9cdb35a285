// A thread owns four pixels, and nothing is in shared memory. A warp's reads are scattered over the
// picture's rows, so the cache bounds the speed.
#include "kernels/rotate.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

void rotate(ConstImageView in, const RotatedGrid& grid, ImageView out, CudaContext& context) {
  fill_pixels(out, context, [=] __device__(int x, int y) { return rotated_pixel(in, grid, x, y); });
}

}  // namespace filterscope
