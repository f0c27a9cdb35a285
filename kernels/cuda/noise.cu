// A thread owns four pixels, as in fill_pixels.cuh. Nothing is in shared memory, and making the
// random numbers bounds the speed.
#include "kernels/noise.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

void noise(ConstImageView in, ImageView out, const NoiseParams& params, CudaContext& context) {
  fill_pixels(out, context,
              [=] __device__(int x, int y) { return noisy_pixel(in(x, y), x, y, params); });
}

}  // namespace filterscope
