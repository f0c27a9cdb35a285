#include "kernels/yuv.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

void yuv_to_rgba(const YuvPlanes& in, ImageView out, CudaContext& context) {
  const YuvMatrix matrix(in);
  fill_pixels(out, context, [=] __device__(int x, int y) { return yuv_pixel(in, matrix, x, y); });
}

}  // namespace filterscope
