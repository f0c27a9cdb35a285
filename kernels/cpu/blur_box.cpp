// A box blur by running sums, in exact integers; a lane is one sample of a pixel.
//
// A thread goes down a band of rows with the sum of each column's window: one row enters and one
// leaves. Along a row of those sums, a box is the difference between two running totals. The
// totals may wrap around, since the largest box, 257^2 x 255^2, just fits in 32 bits. For deep
// pixels it does not, and there the column sums of the largest box are halved.
//
// Nothing depends on the radius but a band's first window. The bound is the running total, which
// takes one pixel at a time.
#include <algorithm>

#include "kernels/cpu/blur_rows.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/blur_box.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

// A translucent pixel's colour is multiplied by its alpha, which for a deep one counts from 0 to 1.
template <Alpha Kind, AnyPixel Pixel>
HWY_INLINE auto whole_samples(const Pixel* row, int i) {
  if (Kind == Alpha::opaque) return hn::BitCast(kWords, load_widened(&row->r + i));
  const Floats products = load_samples<Kind>(row, i);
  const Floats divisors = alpha_factors(splat(1.0F / Pixel::kMax));
  return hn::BitCast(kWords, rounded(kIsDeep<Pixel> ? hn::Mul(products, divisors) : products));
}

// Sets each pixel of `totals` to the sum of those before it in `row`. `count` is a multiple of 16.
template <int Shift>
HWY_INLINE void running_totals(const std::uint32_t* row, int count, std::uint32_t* totals) {
  constexpr hn::Full128<std::uint32_t> kPixel;
  auto total = hn::Zero(kPixel);
#pragma GCC unroll 4
  for (std::ptrdiff_t i = 0; i < count; i += 4) {
    hn::Store(total, kPixel, totals + i);
    total = hn::Add(total, hn::ShiftRight<Shift>(hn::Load(kPixel, row + i)));
  }
}

template <Alpha Kind, AnyPixel Pixel>
void blur_band(InputView<Pixel> in, View<Pixel> out, int radius, int top, int bottom) {
  const int samples = padded_samples(in.width);
  const int margin = padded_samples(radius + 1);
  const int length = samples + 2 * margin;
  auto* const totals = thread_scratch<std::uint32_t>(2 * length);
  std::uint32_t* const columns = totals + length + margin;
  const int side = 2 * radius + 1;
  const bool halves = kIsDeep<Pixel> && std::int64_t{side} * side * Pixel::kMax > UINT32_MAX;
  Floats scale = splat((halves ? 2.0F : 1.0F) / static_cast<float>(side * side));
  if (Kind == Alpha::translucent && kIsDeep<Pixel>)
    scale = hn::Mul(scale, alpha_factors(splat(float{Pixel::kMax})));

  // The window of the row above the band.
  std::fill_n(columns - margin, length, 0);
  for (int y = top - 1 - radius; y < top + radius; ++y) {
    const Pixel* const row = in.row(mirror(y, in.height));
    for (int i = 0; i < samples; i += kLanes) {
      store(hn::Add(load(columns + i), whole_samples<Kind>(row, i)), columns + i);
    }
  }
  for (int y = top; y < bottom; ++y) {
    const Pixel* const enters = in.row(mirror(y + radius, in.height));
    const Pixel* const leaves = in.row(mirror(y - radius - 1, in.height));
    for (int i = 0; i < samples; i += kLanes) {
      const auto change = hn::Sub(whole_samples<Kind>(enters, i), whole_samples<Kind>(leaves, i));
      store(hn::Add(load(columns + i), change), columns + i);
    }
    mirror_margins(columns, in.width, radius);
    const int count = round_up(samples + 4 * side, 16);
    if (halves) {
      running_totals<1>(columns - 4 * radius, count, totals);
    } else {
      running_totals<0>(columns - 4 * radius, count, totals);
    }
    Pixel* const row = out.row(y);
    for (int i = 0; i < samples; i += kLanes) {
      const auto box = hn::Sub(load(totals + i + 4 * side), load(totals + i));
      const Floats sum = Kind == Alpha::opaque && !kIsDeep<Pixel>
                             ? to_floats(hn::BitCast(kInts, box))
                             : hn::ConvertTo(kFloats, box);
      store_samples(divide_by_alpha<Kind>(hn::Mul(sum, scale)), row, i);
    }
  }
}

template <AnyPixel Pixel>
void blur_bands(InputView<Pixel> in, View<Pixel> out, Alpha alpha, int radius) {
  const auto band = alpha == Alpha::opaque ? blur_band<Alpha::opaque, Pixel>
                                           : blur_band<Alpha::translucent, Pixel>;
  // Bands are tall enough to be worth their first window, unless that would leave cores idle.
  const int tall_bands = ceil_div(in.height, std::max(32, 6 * radius));
  const int bands = std::min(round_up(tall_bands, thread_count()), ceil_div(in.height, 32));
  parallel_ranges(bands, [&](int begin, int end) {
    band(in, out, radius, in.height * begin / bands, in.height * end / bands);
  });
}

FILTERSCOPE_AT_BOTH_DEPTHS(blur_bands);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(blur_bands);

template <AnyPixel Pixel>
void box_blur(InputView<Pixel> in, View<Pixel> out, Alpha alpha, int radius) {
  FILTERSCOPE_DISPATCH(blur_bands, Pixel)(in, out, alpha, radius);
}

template void box_blur(ConstImageView, ImageView, Alpha, int);
template void box_blur(ConstDeepView, DeepView, Alpha, int);

}  // namespace filterscope
#endif
