// A thread owns a few pixels, as in fill_pixels.cuh. Nothing is in shared memory, and making the
// random numbers bounds the speed.
#include "kernels/noise.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

template <AnyPixel Pixel>
void noise(InputView<Pixel> in, View<Pixel> out, const NoiseParams& params, CudaContext& context) {
  fill_pixels(out, context,
              [=] __device__(int x, int y) { return noisy_pixel(in(x, y), x, y, params); });
}

template void noise(ConstImageView, ImageView, const NoiseParams&, CudaContext&);
template void noise(ConstDeepView, DeepView, const NoiseParams&, CudaContext&);

}  // namespace filterscope
