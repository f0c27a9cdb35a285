#include "kernels/blur.hpp"

#include <array>
#include <cstdlib>

#include "kernels/cpu/parallel.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

void blur(ConstImageView in, ImageView out, Alpha alpha, const BlurTaps& taps,
          CpuContext& context) {
  using Sum = std::array<float, 4>;
  const int radius = taps.radius(alpha);
  const View<Sum> rows = context.scratch_image<Sum>(in.size());
  parallel_ranges(in.height, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < in.width; ++x) {
        Sum sum{};
        for (int i = -radius; i <= radius; ++i) {
          const Rgba p = in(mirror(x + i, in.width), y);
          const float w = taps[std::abs(i)] * p.a;
          sum = {sum[0] + w * p.r, sum[1] + w * p.g, sum[2] + w * p.b, sum[3] + w};
        }
        rows(x, y) = sum;
      }
    }
  });
  fill_pixels(out, [&](int x, int y) {
    Sum sum{};
    for (int i = -radius; i <= radius; ++i) {
      for (int c = 0; c < 4; ++c)
        sum[c] += taps[std::abs(i)] * rows(x, mirror(y + i, in.height))[c];
    }
    const float scale = sum[3] > 0 ? 1 / sum[3] : 0;
    return Rgba{to_level(sum[0] * scale), to_level(sum[1] * scale), to_level(sum[2] * scale),
                to_level(sum[3])};
  });
}

}  // namespace filterscope
