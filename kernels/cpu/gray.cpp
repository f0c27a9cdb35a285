// gray_pixel() with a lane for each pixel. Memory bandwidth bounds the speed.
#include "kernels/gray.hpp"

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/gray.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

template <AnyPixel Pixel>
void gray_row(const Pixel* in, Pixel* out, int width) {
  for (int x = 0; x < width; x += kLanes) {
    const Channels pixels = load_channels(in + x);
    Ints sum = splat(kLumaHalf);
    sum = hn::Add(sum, hn::Mul(splat(kLumaRed), pixels.r));
    sum = hn::Add(sum, hn::Mul(splat(kLumaGreen), pixels.g));
    sum = hn::Add(sum, hn::Mul(splat(kLumaBlue), pixels.b));
    const Ints luma = high_half(sum);
    store_channels({luma, luma, luma, pixels.a}, out + x);
  }
}

FILTERSCOPE_AT_BOTH_DEPTHS(gray_row);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(gray_row);

template <AnyPixel Pixel>
void gray(InputView<Pixel> in, View<Pixel> out, CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    FILTERSCOPE_DISPATCH(gray_row, Pixel)(in.row(y), out.row(y), in.width);
  });
}

template void gray(ConstImageView, ImageView, CpuContext&);
template void gray(ConstDeepView, DeepView, CpuContext&);

}  // namespace filterscope
#endif
