#include "kernels/yuv.hpp"

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void yuv_to_rgba(const YuvPlanes& in, ImageView out, CpuContext& /*context*/) {
  const YuvMatrix matrix(in);
  fill_pixels(out, [&](int x, int y) { return yuv_pixel(in, matrix, x, y); });
}

}  // namespace filterscope
