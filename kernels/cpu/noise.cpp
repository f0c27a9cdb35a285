#include "kernels/noise.hpp"

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void noise(ConstImageView in, ImageView out, const NoiseParams& params, CpuContext& /*context*/) {
  fill_pixels(out, [=](int x, int y) { return noisy_pixel(in(x, y), x, y, params); });
}

}  // namespace filterscope
