#include "kernels/nlm.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/cpu/parallel.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

void nlm(ConstImageView in, ImageView out, Alpha /*alpha*/, const NlmParams& p,
         CpuContext& /*context*/) {
  const auto at = [&](int x, int y) {
    const Rgba pixel = in(mirror(x, in.width), mirror(y, in.height));
    return pixel.a == 0 ? Rgba{} : pixel;
  };
  const auto square = [](auto v) { return v * v; };
  fill_pixels(out, [&](int x, int y) {
    const Rgba own = in(x, y);
    if (own.a == 0) return own;
    std::array<float, 6> sum{};
    for (int dy = -p.search; dy <= p.search; ++dy) {
      for (int dx = -p.search; dx <= p.search; ++dx) {
        int total = 0;
        for (int j = -p.patch; j <= p.patch; ++j) {
          for (int i = -p.patch; i <= p.patch; ++i) {
            const Rgba a = at(x + i, y + j);
            const Rgba b = at(x + dx + i, y + dy + j);
            total += square(a.r - b.r) + square(a.g - b.g) + square(a.b - b.b);
          }
        }
        const float d =
            std::max(total / (3.0F * square(2 * p.patch + 1)) - 2 * square(p.noise), 0.0F) /
            square(p.strength);
        const float far = p.falloff * (dx * dx + dy * dy) / square(2 * p.search + 1);
        const Rgba q = at(x + dx, y + dy);
        const float luma = (q.r + q.g + q.b) / 3.0F;
        const float w = q.a * std::exp(-d - far);
        const float c = q.a * std::exp(-d / square(p.chroma) - far);
        sum = {sum[0] + c * (q.r - luma), sum[1] + c * (q.g - luma),
               sum[2] + c * (q.b - luma), sum[3] + c,
               sum[4] + w * luma,         sum[5] + w};
      }
    }
    const auto level = [&](int c, float was) {
      return to_level(was + p.mix * (sum[c] / sum[3] + sum[4] / sum[5] - was));
    };
    return Rgba{level(0, own.r), level(1, own.g), level(2, own.b), own.a};
  });
}

}  // namespace filterscope
