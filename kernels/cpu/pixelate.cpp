#include "kernels/pixelate.hpp"

#include <algorithm>

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void pixelate(ConstImageView in, ImageView out, int size, CpuContext& /*context*/) {
  parallel_rows(ceil_div(in.height, size), [&](int band) {
    const int top = band * size;
    const int bottom = std::min(top + size, in.height);
    for (int left = 0; left < in.width; left += size) {
      const int width = std::min(size, in.width - left);
      PixelSum sum;
      for (int y = top; y < bottom; ++y) {
        for (const Rgba pixel : std::span(&in(left, y), width)) sum.add(pixel);
      }
      std::fill_n(&out(left, top), width, sum.mean(width * (bottom - top)));
    }
    for (int y = top + 1; y < bottom; ++y) std::copy_n(out.row(top), out.width, out.row(y));
  });
}

}  // namespace filterscope
