#include "kernels/gray.hpp"

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void gray(ConstImageView in, ImageView out, CpuContext& /*context*/) {
  fill_pixels(out, [=](int x, int y) { return gray_pixel(in(x, y)); });
}

}  // namespace filterscope
