#include "kernels/region.hpp"

#include <algorithm>

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void draw_mask(std::span<const Shape> shapes, ShapeStyle style, MaskView mask,
               CpuContext& /*context*/) {
  parallel_rows(mask.height, [&](int y) {
    std::uint8_t* const row = mask.row(y);
    std::fill_n(row, mask.width, 0);
    for (const Shape& shape : shapes) {
      if (!shape.meets(0, y, mask.width, y + 1)) continue;
      const int left = static_cast<int>(std::max(shape.center_x - shape.half_width, 0.0F));
      const int right =
          static_cast<int>(std::min<float>(shape.center_x + shape.half_width + 1, mask.width));
      for (int x = left; x < right; ++x) {
        if (row[x] < 255) row[x] = std::max(row[x], style.cover(shape, x, y));
      }
    }
  });
}

template <AnyPixel Pixel>
void cut_out(InputView<Pixel> in, ConstMaskView mask, View<Pixel> out, CpuContext& /*context*/) {
  fill_pixels(out, [=](int x, int y) { return cut_pixel(in(x, y), mask(x, y)); });
}

template <AnyPixel Pixel>
void blend(InputView<Pixel> original, InputView<Pixel> filtered, ConstMaskView mask, Side side,
           View<Pixel> out, CpuContext& /*context*/) {
  fill_pixels(out, [=](int x, int y) {
    return blend_pixel(original(x, y), filtered(x, y), mask(x, y), side);
  });
}

template void cut_out(ConstImageView, ConstMaskView, ImageView, CpuContext&);
template void cut_out(ConstDeepView, ConstMaskView, DeepView, CpuContext&);
template void blend(ConstImageView, ConstImageView, ConstMaskView, Side, ImageView, CpuContext&);
template void blend(ConstDeepView, ConstDeepView, ConstMaskView, Side, DeepView, CpuContext&);

}  // namespace filterscope
