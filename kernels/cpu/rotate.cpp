// A row of the output crosses many of the picture's. Under a narrow strip they stay in the cache.
#include "kernels/rotate.hpp"

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void rotate(ConstImageView in, const RotatedGrid& grid, ImageView out, CpuContext& /*context*/) {
  constexpr int kStrip = 32;
  parallel_rows(ceil_div(out.width, kStrip), [&](int strip) {
    // No store can change local copies, so they stay in registers.
    const ConstImageView picture = in;
    const RotatedGrid own = grid;
    const int left = strip * kStrip, end = std::min(left + kStrip, out.width);
    for (int y = 0; y < out.height; ++y) {
      Rgba* const row = out.row(y);
      for (int x = left; x < end; ++x) row[x] = rotated_pixel(picture, own, x, y);
    }
  });
}

}  // namespace filterscope
