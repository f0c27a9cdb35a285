// A thread owns a few pixels, as in fill_pixels.cuh. Nothing is in shared memory, and memory
// bandwidth bounds the speed.
#include "kernels/gray.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

template <AnyPixel Pixel>
void gray(InputView<Pixel> in, View<Pixel> out, CudaContext& context) {
  fill_pixels(out, context, [=] __device__(int x, int y) { return gray_pixel(in(x, y)); });
}

template void gray(ConstImageView, ImageView, CudaContext&);
template void gray(ConstDeepView, DeepView, CudaContext&);

}  // namespace filterscope
