// Along a row, the colours between two cells lie on a straight line, so each takes one addition.
// Storing a pixel at a time bounds the speed.
#include <algorithm>

#include "kernels/background.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/lay_on_cells.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

template <AnyPixel Pixel>
void lay_row(const Pixel* in, const std::uint8_t* person, ConstDeepView cells, int side, int y,
             Pixel* out, int width) {
  const float per_pixel = 1.0F / static_cast<float>(side);
  const float down = std::clamp((y + 0.5F) * per_pixel - 0.5F, 0.0F, cells.height - 1.0F);
  const int top = static_cast<int>(down), bottom = std::min(top + 1, cells.height - 1);
  const auto cell = [&](int i) HWY_ATTR {
    i = std::clamp(i, 0, cells.width - 1);
    return hn::Mul(between(load_pixel(&cells(i, top)), load_pixel(&cells(i, bottom)), down - top),
                   hn::Set(kOnePixel, 1.0F * Pixel::kMax / Rgba16::kMax));
  };
  PixelFloats right = cell(0);
  for (int i = 0, x = 0; x < width; ++i) {
    const PixelFloats left = right;
    right = cell(i);
    const PixelFloats step = hn::Mul(hn::Sub(right, left), hn::Set(kOnePixel, per_pixel));
    PixelFloats behind = between(left, right, (x + 0.5F) * per_pixel - (i - 0.5F));
    for (const int end = std::min(i * side + side / 2, width); x < end;
         ++x, behind = hn::Add(behind, step)) {
      const Pixel pixel = in[x];
      const int cover = person != nullptr ? person[x] : 0;
      if (cover == 255) {
        out[x] = pixel;
        continue;
      }
      store_pixel(cover == 0 ? behind : between(behind, load_pixel(in + x), cover * (1.0F / 255)),
                  out + x);
      out[x].a = pixel.a;
    }
  }
}

FILTERSCOPE_AT_BOTH_DEPTHS(lay_row);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(lay_row);

template <AnyPixel Pixel>
void lay_on_cells(InputView<Pixel> in, ConstMaskView person, ConstDeepView cells, int side,
                  View<Pixel> out, CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    FILTERSCOPE_DISPATCH(lay_row, Pixel)
    (in.row(y), person.data != nullptr ? person.row(y) : nullptr, cells, side, y, out.row(y),
     in.width);
  });
}

template void lay_on_cells(ConstImageView, ConstMaskView, ConstDeepView, int, ImageView,
                           CpuContext&);
template void lay_on_cells(ConstDeepView, ConstMaskView, ConstDeepView, int, DeepView, CpuContext&);

}  // namespace filterscope
#endif
