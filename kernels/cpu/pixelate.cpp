#include "kernels/pixelate.hpp"

#include <algorithm>

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

template <AnyPixel Pixel>
void pixelate(InputView<Pixel> in, View<Pixel> out, int size, CpuContext& /*context*/) {
  parallel_rows(ceil_div(in.height, size), [&](int band) {
    const int top = band * size;
    const int bottom = std::min(top + size, in.height);
    for (int left = 0; left < in.width; left += size) {
      const int width = std::min(size, in.width - left);
      PixelSum<Pixel> sum;
      for (int y = top; y < bottom; ++y) {
        for (const Pixel pixel : std::span(&in(left, y), width)) sum.add(pixel);
      }
      std::fill_n(&out(left, top), width, sum.mean(width * (bottom - top)));
    }
    for (int y = top + 1; y < bottom; ++y) std::copy_n(out.row(top), out.width, out.row(y));
  });
}

template void pixelate(ConstImageView, ImageView, int, CpuContext&);
template void pixelate(ConstDeepView, DeepView, int, CpuContext&);

}  // namespace filterscope
