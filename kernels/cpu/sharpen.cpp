// A lane for each sample. Memory bandwidth bounds the speed.
#include "kernels/sharpen.hpp"

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/sharpen.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

template <AnyPixel Pixel>
void sharpen_row(const Pixel* in, const Pixel* blurred, Pixel* out, int width,
                 SharpenParams params) {
  const Floats amounts = hn::IfThenZeroElse(is_alpha_lane(), splat(params.amount));
  const Floats threshold = splat(params.threshold * Pixel::kLevel);
  for (int i = 0; i < 4 * width; i += kLanes) {
    const Floats samples = load_samples<Alpha::opaque>(in, i);
    const Floats detail = hn::Sub(samples, load_samples<Alpha::opaque>(blurred, i));
    const Floats shrunk = hn::Sub(detail, hn::Clamp(detail, hn::Neg(threshold), threshold));
    store_samples(clamp_samples<Pixel>(hn::MulAdd(amounts, shrunk, samples)), out, i);
  }
}

FILTERSCOPE_AT_BOTH_DEPTHS(sharpen_row);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(sharpen_row);

template <AnyPixel Pixel>
void sharpen(InputView<Pixel> in, InputView<Pixel> blurred, View<Pixel> out, SharpenParams params,
             CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    FILTERSCOPE_DISPATCH(sharpen_row, Pixel)
    (in.row(y), blurred.row(y), out.row(y), in.width, params);
  });
}

template void sharpen(ConstImageView, ConstImageView, ImageView, SharpenParams, CpuContext&);
template void sharpen(ConstDeepView, ConstDeepView, DeepView, SharpenParams, CpuContext&);

}  // namespace filterscope
#endif
