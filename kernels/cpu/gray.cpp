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

void gray_row(const Rgba* in, Rgba* out, int width) {
  for (int x = 0; x < width; x += kLanes) {
    const Ints pixels = load_pixels(in + x);
    Ints sum = splat(kLumaHalf);
    sum = hn::Add(sum, hn::Mul(splat(kLumaRed), channel<0>(pixels)));
    sum = hn::Add(sum, hn::Mul(splat(kLumaGreen), channel<1>(pixels)));
    sum = hn::Add(sum, hn::Mul(splat(kLumaBlue), channel<2>(pixels)));
    const Ints luma = hn::ShiftRight<16>(sum);
    store_pixels(to_pixels(luma, luma, luma, channel<3>(pixels)), out + x);
  }
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(gray_row);

void gray(ConstImageView in, ImageView out, CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    HWY_DYNAMIC_DISPATCH(gray_row)(in.row(y), out.row(y), in.width);
  });
}

}  // namespace filterscope
#endif
