// A thread owns a few pixels, as in fill_pixels.cuh. Nothing is in shared memory, and memory
// bandwidth bounds the speed.
#include "kernels/flip.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

template <AnyPixel Pixel>
void flip(InputView<Pixel> in, View<Pixel> out, CudaContext& context) {
  fill_pixels(out, context, [=] __device__(int x, int y) { return in(in.width - 1 - x, y); });
}

template void flip(ConstImageView, ImageView, CudaContext&);
template void flip(ConstDeepView, DeepView, CudaContext&);

}  // namespace filterscope
