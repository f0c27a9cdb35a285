#include "kernels/flip.hpp"

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void flip(ConstImageView in, ImageView out, CpuContext& /*context*/) {
  fill_pixels(out, [=](int x, int y) { return in(in.width - 1 - x, y); });
}

}  // namespace filterscope
