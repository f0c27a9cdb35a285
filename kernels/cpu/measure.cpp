// A lane for each pixel. Each piece of work has sums of its own, which meet once at its end.
#include "kernels/measure.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/gray.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/measure.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/gaps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

// The increments bound the speed; only the luma is worked out in vectors.
void count_row(const Rgba* row, int width, Histogram& out) {
  auto* const lumas = thread_scratch<std::int32_t>(round_up(width, kLanes));
  for (int x = 0; x < width; x += kLanes) {
    const Ints pixels = load_pixels(row + x);
    // Whole numbers below 2^24, so floats give exactly what gray_pixel() does.
    Floats sum =
        hn::MulAdd(splat(float{kLumaRed}), to_floats(channel<0>(pixels)), splat(float{kLumaHalf}));
    sum = hn::MulAdd(splat(float{kLumaGreen}), to_floats(channel<1>(pixels)), sum);
    sum = hn::MulAdd(splat(float{kLumaBlue}), to_floats(channel<2>(pixels)), sum);
    store(hn::ShiftRight<16>(hn::ConvertTo(kInts, sum)), lumas + x);
  }
  for (int x = 0; x < width; ++x) {
    const Rgba pixel = row[x];
    if (pixel.a == 0) continue;
    ++out.counts[0][pixel.r];
    ++out.counts[1][pixel.g];
    ++out.counts[2][pixel.b];
    ++out.counts[Histogram::kLuma][lumas[x]];
  }
}

// Memory bandwidth bounds the speed.
void compare_rows(const Rgba* a, const Rgba* b, int width, Difference& out) {
  Ints squares = splat(0);  // A lane has room for 11,000 pixels.
  Ints largest = splat(0);
  for (int x = 0; x < width; x += kLanes) {
    const Ints gaps = hn::IfThenElseZero(hn::FirstN(kInts, std::min(width - x, kLanes)),
                                         gaps_between(load_pixels(a + x), load_pixels(b + x)));
    for (const Ints gap : {channel<0>(gaps), channel<1>(gaps), channel<2>(gaps)}) {
      squares = hn::Add(squares, small_product(gap, gap));
      largest = hn::Max(largest, gap);
    }
  }
  std::int32_t lanes[kLanes];
  store(squares, lanes);
  for (const std::int32_t lane : lanes) out.squares += lane;
  out.largest = std::max<unsigned>(out.largest, hn::GetLane(hn::MaxOfLanes(kInts, largest)));
}

// SSIM slides down a strip whose sums stay in the first cache: one row enters them and one leaves.
// Adding seven columns of them bounds the speed.
constexpr int kWindow = Similarity::kWindow;
constexpr int kStripWindows = 448;
constexpr int kStripColumns = kStripWindows + 16;

// Of one channel, over the rows of a window.
struct alignas(64) ColumnSums {
  std::int32_t levels[kStripColumns];  // Those of a in the low half, and of b in the high.
  std::int32_t products[kStripColumns];
  std::int32_t squared_gaps[kStripColumns];
};

struct PixelPair {
  Ints a, b, gaps;
};

HWY_INLINE PixelPair load_pair(ConstImageView a, ConstImageView b, int x, int y) {
  if (y < 0) return {splat(0), splat(0), splat(0)};
  const Ints p = load_pixels(&a(x, y));
  const Ints q = load_pixels(&b(x, y));
  return {p, q, gaps_between(p, q)};
}

HWY_INLINE void replace(Ints entering, Ints leaving, std::int32_t* sums) {
  store(hn::Add(load(sums), hn::Sub(entering, leaving)), sums);
}

template <int Index>
HWY_INLINE void slide(const PixelPair& entering, const PixelPair& leaving, ColumnSums& sums,
                      int x) {
  const Ints a = channel<Index>(entering.a);
  const Ints b = channel<Index>(entering.b);
  const Ints gap = channel<Index>(entering.gaps);
  const Ints old_a = channel<Index>(leaving.a);
  const Ints old_b = channel<Index>(leaving.b);
  const Ints old_gap = channel<Index>(leaving.gaps);
  replace(hn::Or(a, hn::ShiftLeft<16>(b)), hn::Or(old_a, hn::ShiftLeft<16>(old_b)),
          sums.levels + x);
  replace(small_product(a, b), small_product(old_a, old_b), sums.products + x);
  replace(small_product(gap, gap), small_product(old_gap, old_gap), sums.squared_gaps + x);
}

HWY_INLINE Ints across_window(const std::int32_t* first) {
  Ints sum = load(first);
#pragma GCC unroll 6
  for (int i = 1; i < kWindow; ++i) sum = hn::Add(sum, load(first + i));
  return sum;
}

// Each factor of the denominator is that of the numerator plus a term in a - b.
HWY_INLINE Floats window_similarity(const ColumnSums& sums, int x) {
  const Ints both = across_window(sums.levels + x);
  const Ints a = hn::And(both, splat(0xFFFF));
  const Ints b = hn::ShiftRight<16>(both);
  const Ints crossed = hn::Mul(a, b);
  const Ints gap = hn::Mul(hn::Sub(a, b), hn::Sub(a, b));
  const Ints samples = splat(ssim::kSamples);
  const Ints covariance = hn::Sub(hn::Mul(samples, across_window(sums.products + x)), crossed);
  const Ints spread = hn::Sub(hn::Mul(samples, across_window(sums.squared_gaps + x)), gap);
  const Floats means = hn::MulAdd(splat(2.0F), to_floats(crossed), splat(ssim::kC1));
  const Floats shapes = hn::MulAdd(splat(2.0F), to_floats(covariance), splat(ssim::kC2));
  return hn::Div(hn::Mul(means, shapes),
                 hn::Mul(hn::Add(means, to_floats(gap)), hn::Add(shapes, to_floats(spread))));
}

long long strip_similarity(ConstImageView a, ConstImageView b) {
  const int windows = a.width - kWindow + 1;
  ColumnSums sums[3] = {};
  double total = 0;
  for (int y = 0; y < a.height; ++y) {
    for (int x = 0; x < a.width; x += kLanes) {
      const PixelPair entering = load_pair(a, b, x, y);
      const PixelPair leaving = load_pair(a, b, x, y - kWindow);
      slide<0>(entering, leaving, sums[0], x);
      slide<1>(entering, leaving, sums[1], x);
      slide<2>(entering, leaving, sums[2], x);
    }
    if (y < kWindow - 1) continue;
    Floats row = splat(0.0F);
    for (int x = 0; x < windows; x += kLanes) {
      const Floats three =
          hn::Add(hn::Add(window_similarity(sums[0], x), window_similarity(sums[1], x)),
                  window_similarity(sums[2], x));
      row = hn::Add(row,
                    hn::IfThenElseZero(hn::FirstN(kFloats, std::min(windows - x, kLanes)), three));
    }
    total += hn::GetLane(hn::SumOfLanes(kFloats, row));
  }
  return std::llround(total * Similarity::kUnit);
}

// Of the windows whose first rows are from `top` to before `bottom`.
long long band_similarity(ConstImageView a, ConstImageView b, int top, int bottom) {
  long long sum = 0;
  for (int left = 0; left + kWindow <= a.width; left += kStripWindows) {
    const int width = std::min(kStripWindows + kWindow - 1, a.width - left);
    const int height = bottom - top + kWindow - 1;
    sum += strip_similarity({&a(left, top), width, height, a.pitch},
                            {&b(left, top), width, height, b.pitch});
  }
  return sum;
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(count_row);
HWY_EXPORT(compare_rows);
HWY_EXPORT(band_similarity);

namespace {

// Calls `gather(top, bottom, part)` for bands of rows on all cores, and `merge(part)` for one at a
// time. The bands are the same whatever the number of cores.
template <typename Part, typename Gather, typename Merge>
void reduce_bands(int rows, const Gather& gather, const Merge& merge) {
  constexpr int kBandRows = 45;
  std::mutex mutex;
  parallel_rows(ceil_div(rows, kBandRows), [&](int band) {
    Part part;
    gather(band * kBandRows, std::min((band + 1) * kBandRows, rows), part);
    const std::scoped_lock lock(mutex);
    merge(part);
  });
}

}  // namespace

void histogram(ConstImageView in, Histogram* out, CpuContext& /*context*/) {
  *out = {};
  reduce_bands<Histogram>(
      in.height,
      [&](int top, int bottom, Histogram& part) {
        for (int y = top; y < bottom; ++y)
          HWY_DYNAMIC_DISPATCH(count_row)(in.row(y), in.width, part);
      },
      [&](const Histogram& part) {
        for (int c = 0; c < 4; ++c) {
          for (int i = 0; i < Histogram::kLevels; ++i) out->counts[c][i] += part.counts[c][i];
        }
      });
}

void difference(ConstImageView a, ConstImageView b, Difference* out, CpuContext& /*context*/) {
  *out = {};
  reduce_bands<Difference>(
      a.height,
      [&](int top, int bottom, Difference& part) {
        for (int y = top; y < bottom; ++y) {
          HWY_DYNAMIC_DISPATCH(compare_rows)(a.row(y), b.row(y), a.width, part);
        }
      },
      [&](const Difference& part) {
        *out = {out->squares + part.squares, std::max(out->largest, part.largest)};
      });
}

void similarity(ConstImageView a, ConstImageView b, Similarity* out, CpuContext& /*context*/) {
  *out = {};
  reduce_bands<Similarity>(
      Similarity::windows(a.size()).height,
      [&](int top, int bottom, Similarity& part) {
        part.sum = HWY_DYNAMIC_DISPATCH(band_similarity)(a, b, top, bottom);
      },
      [&](const Similarity& part) { out->sum += part.sum; });
}

}  // namespace filterscope
#endif
