// A thread owns a few pixels, as in fill_pixels.cuh. Nothing is in shared memory, and memory
// bandwidth bounds the speed.
#include "kernels/yuv.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

template <AnyPixel Pixel>
void yuv_to_rgba(const YuvPlanes& in, View<Pixel> out, CudaContext& context) {
  const YuvMatrix matrix(in);
  const double chroma_share =
      1.0 * in.across.samples(out.width) * in.down.samples(out.height) / out.width / out.height;
  fill_pixels(
      out, context, [=] __device__(int x, int y) { return yuv_pixel<Pixel>(in, matrix, x, y); },
      in.sample_bytes() * (1 + 2 * chroma_share));
}

template void yuv_to_rgba(const YuvPlanes&, ImageView, CudaContext&);
template void yuv_to_rgba(const YuvPlanes&, DeepView, CudaContext&);

}  // namespace filterscope
