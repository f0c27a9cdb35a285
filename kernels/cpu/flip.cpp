// Reverses each row a vector at a time; a lane is a pixel. Memory bandwidth bounds the speed.
#include "kernels/flip.hpp"

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/flip.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

template <AnyPixel Pixel>
void flip_row(const Pixel* in, Pixel* out, int width) {
  using Word = hwy::UnsignedFromSize<sizeof(Pixel)>;
  const hn::ScalableTag<Word> words;
  constexpr int kCount = kLanes * sizeof(Rgba) / sizeof(Pixel);
  int x = 0;
  for (; x + kCount <= width; x += kCount) {
    store(hn::Reverse(words, load(reinterpret_cast<const Word*>(in + width - kCount - x))),
          reinterpret_cast<Word*>(out + x));
  }
  for (; x < width; ++x) out[x] = in[width - 1 - x];
}

FILTERSCOPE_AT_BOTH_DEPTHS(flip_row);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(flip_row);

template <AnyPixel Pixel>
void flip(InputView<Pixel> in, View<Pixel> out, CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    FILTERSCOPE_DISPATCH(flip_row, Pixel)(in.row(y), out.row(y), in.width);
  });
}

template void flip(ConstImageView, ImageView, CpuContext&);
template void flip(ConstDeepView, DeepView, CpuContext&);

}  // namespace filterscope
#endif
