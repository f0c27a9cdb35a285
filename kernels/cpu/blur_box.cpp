// A box blur by running sums, in exact integers; a lane is one sample of a pixel.
//
// A thread goes down a band of rows with the sum of each column's window: one row enters and one
// leaves. Along a row of those sums, a box is the difference between two running totals. The
// totals may wrap around, since the largest box, 257^2 x 255^2, just fits in 32 bits.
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

template <Alpha Kind>
HWY_INLINE auto whole_samples(const Rgba* row, int i) {
  return hn::BitCast(kWords, Kind == Alpha::opaque
                                 ? load_bytes(reinterpret_cast<const std::uint8_t*>(row) + i)
                                 : rounded(load_samples<Kind>(row, i)));
}

// Sets each pixel of `totals` to the sum of those before it in `row`. `count` is a multiple of 16.
void running_totals(const std::uint32_t* row, int count, std::uint32_t* totals) {
  constexpr hn::Full128<std::uint32_t> kPixel;
  auto total = hn::Zero(kPixel);
#pragma GCC unroll 4
  for (std::ptrdiff_t i = 0; i < count; i += 4) {
    hn::Store(total, kPixel, totals + i);
    total = hn::Add(total, hn::Load(kPixel, row + i));
  }
}

template <Alpha Kind>
void blur_band(ConstImageView in, ImageView out, int radius, int top, int bottom) {
  const int samples = padded_samples(in.width);
  const int margin = padded_samples(radius + 1);
  const int length = samples + 2 * margin;
  auto* const totals = thread_scratch<std::uint32_t>(2 * length);
  std::uint32_t* const columns = totals + length + margin;
  const int side = 2 * radius + 1;
  const Floats scale = splat(1.0F / static_cast<float>(side * side));

  // The window of the row above the band.
  std::fill_n(columns - margin, length, 0);
  for (int y = top - 1 - radius; y < top + radius; ++y) {
    const Rgba* const row = in.row(mirror(y, in.height));
    for (int i = 0; i < samples; i += kLanes) {
      store(hn::Add(load(columns + i), whole_samples<Kind>(row, i)), columns + i);
    }
  }
  for (int y = top; y < bottom; ++y) {
    const Rgba* const enters = in.row(mirror(y + radius, in.height));
    const Rgba* const leaves = in.row(mirror(y - radius - 1, in.height));
    for (int i = 0; i < samples; i += kLanes) {
      const auto change = hn::Sub(whole_samples<Kind>(enters, i), whole_samples<Kind>(leaves, i));
      store(hn::Add(load(columns + i), change), columns + i);
    }
    mirror_margins(columns, in.width, radius);
    running_totals(columns - 4 * radius, round_up(samples + 4 * side, 16), totals);
    Rgba* const row = out.row(y);
    for (int i = 0; i < samples; i += kLanes) {
      const auto box = hn::Sub(load(totals + i + 4 * side), load(totals + i));
      const Floats sum =
          Kind == Alpha::opaque ? to_floats(hn::BitCast(kInts, box)) : hn::ConvertTo(kFloats, box);
      store_samples(divide_by_alpha<Kind>(hn::Mul(sum, scale)), row, i);
    }
  }
}

void blur_bands(ConstImageView in, ImageView out, Alpha alpha, int radius) {
  const auto band =
      alpha == Alpha::opaque ? blur_band<Alpha::opaque> : blur_band<Alpha::translucent>;
  // Bands are tall enough to be worth their first window, unless that would leave cores idle.
  const int tall_bands = ceil_div(in.height, std::max(32, 6 * radius));
  const int bands = std::min(round_up(tall_bands, thread_count()), ceil_div(in.height, 32));
  parallel_ranges(bands, [&](int begin, int end) {
    band(in, out, radius, in.height * begin / bands, in.height * end / bands);
  });
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(blur_bands);

void box_blur(ConstImageView in, ImageView out, Alpha alpha, int radius) {
  HWY_DYNAMIC_DISPATCH(blur_bands)(in, out, alpha, radius);
}

}  // namespace filterscope
#endif
