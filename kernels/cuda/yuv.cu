// A thread owns four pixels, as in fill_pixels.cuh. Nothing is in shared memory, and memory
// bandwidth bounds the speed.
#include "kernels/yuv.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

void yuv_to_rgba(const YuvPlanes& in, ImageView out, CudaContext& context) {
  const YuvMatrix matrix(in);
  const double chroma_share =
      1.0 * in.across.samples(out.width) * in.down.samples(out.height) / out.width / out.height;
  fill_pixels(
      out, context, [=] __device__(int x, int y) { return yuv_pixel(in, matrix, x, y); },
      1 + 2 * chroma_share);
}

}  // namespace filterscope
