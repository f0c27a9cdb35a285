// A blur by its taps, down the columns and then along the rows; a lane is one sample of a pixel.
//
// A thread makes four rows at a time, so that each input sample is converted once for four
// products, and filters them along their length while they are in its cache. A wide blur changes
// slowly from row to row, so only every so many rows are filtered, and those between are
// interpolated. That step grows with the radius, which keeps the cost nearly flat. In a translucent
// image a faint alpha magnifies the error, so only a smooth filter of several passes gets a step.
//
// The bounds are multiplications down the columns, and unaligned loads along the rows.
#include "filterscope/blur.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <type_traits>

#include "kernels/cpu/blur_rows.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/blur.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

constexpr int kGroup = 4;   // Rows that are made together.
constexpr int kChunk = 16;  // Input rows that are read together: the prefetcher follows so many.
constexpr int kAbreast = kLanes >= 16 ? 4 : 2;  // Vectors whose sums fit in the registers.
constexpr float kFine = 128;                    // Units to a level, in rows kept for interpolation.
constexpr hn::Rebind<std::int16_t, decltype(kFloats)> kShorts;

struct Filter {
  const BlurTaps& taps;
  int radius;
  int step = 1;  // From one filtered row to the next.

  float operator()(int offset) const {
    return std::abs(offset) <= radius ? taps[std::abs(offset)] : 0;
  }
};

// The weights of four evenly spaced rows in the cubic through them, `t` of the way from the second
// to the third.
std::array<float, 4> cubic_weights(float t) {
  return {-t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2, -(t + 1) * t * (t - 2) / 2,
          (t + 1) * t * (t - 1) / 6};
}

// The most, in levels, that interpolation can move the middle row of a step in any picture.
float interpolation_error(const Filter& filter, int step) {
  const int middle = step / 2;
  const auto weights = cubic_weights(static_cast<float>(middle) / static_cast<float>(step));
  float total = 0;
  for (int y = -filter.radius - step; y <= filter.radius + 2 * step; ++y) {
    float error = -filter(y - middle);
    for (int j = 0; j < 4; ++j) error += weights[j] * filter(y - (j - 1) * step);
    total += std::abs(error);
  }
  return total * 255 / 2;
}

int widest_step(const Filter& filter, Alpha alpha, bool is_deep) {
  // A visible colour may be divided by as little as half a level of alpha, and its error with it.
  const float most_error = alpha == Alpha::translucent ? 0.3F / 510 : is_deep ? 0.15F : 0.3F;
  int step = 1;
  for (int next = 2; interpolation_error(filter, next) <= most_error; next += 1 + next / 8) {
    step = next;
  }
  return step;
}

// Filters down the columns around the rows y, y + step, ... into the rows of `sums`.
template <Alpha Kind, AnyPixel Pixel>
void filter_columns(View<const Pixel> in, const Filter& filter, int y, View<float> sums) {
  const int first = y - filter.radius;
  const int end = y + (kGroup - 1) * filter.step + filter.radius + 1;
  for (int top = first; top < end; top += kChunk) {
    const int count = std::min(kChunk, end - top);
    std::array<const Pixel*, kChunk> rows{};
    std::array<std::array<float, kGroup>, kChunk> weights{};
    for (int j = 0; j < count; ++j) {
      rows[j] = in.row(mirror(top + j, in.height));
      for (int g = 0; g < kGroup; ++g) weights[j][g] = filter(top + j - y - g * filter.step);
    }
    for (int i = 0; i < sums.width; i += kAbreast * kLanes) {
      std::array<Floats, kGroup * kAbreast> sum;
#pragma GCC unroll 16
      for (int k = 0; k < kGroup * kAbreast; ++k) {
        sum[k] = top == first ? splat(0.0F) : load(&sums(i + k / kGroup * kLanes, k % kGroup));
      }
      for (int j = 0; j < count; ++j) {
#pragma GCC unroll 16
        for (int k = 0; k < kGroup * kAbreast; ++k) {
          const Floats samples = load_samples<Kind>(rows[j] + i / 4, k / kGroup * kLanes);
          sum[k] = hn::MulAdd(splat(weights[j][k % kGroup]), samples, sum[k]);
        }
      }
#pragma GCC unroll 16
      for (int k = 0; k < kGroup * kAbreast; ++k) {
        store(sum[k], &sums(i + k / kGroup * kLanes, k % kGroup));
      }
    }
  }
}

// Filters along a row with mirrored margins, and calls `emit(vector, i)` with the results.
template <typename Emit>
void filter_row(const float* row, int samples, const Filter& filter, const Emit& emit) {
  constexpr int kVectors = 4;
  for (int i = 0; i < samples; i += kVectors * kLanes) {
    std::array<Floats, kVectors> sum;
#pragma GCC unroll 4
    for (int k = 0; k < kVectors; ++k) {
      sum[k] = hn::Mul(splat(filter.taps[0]), load(row + i + k * kLanes));
    }
    for (int distance = 1; distance <= filter.radius; ++distance) {
      const float* const left = row + i - 4 * distance;
      const float* const right = row + i + 4 * distance;
#pragma GCC unroll 4
      for (int k = 0; k < kVectors; ++k) {
        const Floats pair = hn::Add(load(left + k * kLanes), load(right + k * kLanes));
        sum[k] = hn::MulAdd(splat(filter.taps[distance]), pair, sum[k]);
      }
    }
#pragma GCC unroll 4
    for (int k = 0; k < kVectors; ++k) emit(sum[k], i + k * kLanes);
  }
}

// Blurs the rows `top + n step` for n below `count`, and calls `emit(vector, i, n)`.
template <Alpha Kind, AnyPixel Pixel, typename Emit>
void blur_rows(View<const Pixel> in, const Filter& filter, int top, int count, const Emit& emit) {
  parallel_ranges(ceil_div(count, kGroup), [&](int begin, int end) HWY_ATTR {
    const int samples = padded_samples(in.width);
    const int margin = padded_samples(filter.radius);
    const int length = samples + 2 * margin;
    const View<float> sums{thread_scratch<float>(kGroup * length) + margin, samples, kGroup,
                           aligned_pitch<float>(length)};
    for (int first = begin * kGroup; first < end * kGroup; first += kGroup) {
      filter_columns<Kind>(in, filter, top + first * filter.step, sums);
      for (int n = first; n < std::min(first + kGroup, count); ++n) {
        float* const row = sums.row(n - first);
        // The padding is filtered too, and a stray subnormal number there would be slow.
        std::fill_n(row + samples, margin, 0.0F);
        mirror_margins(row, in.width, filter.radius);
        filter_row(row, samples, filter,
                   [emit, n](Floats result, int i) HWY_ATTR { emit(result, i, n); });
      }
    }
  });
}

// Rows that wait for interpolation. Opaque 8-bit ones need no more than 16 bits.
template <Alpha Kind, AnyPixel Pixel>
using Kept = std::conditional_t<Kind == Alpha::opaque && !kIsDeep<Pixel>, std::int16_t, float>;

HWY_INLINE void keep(Floats samples, float* to) {
  store(samples, to);
}
HWY_INLINE Floats kept(const float* from) {
  return load(from);
}
HWY_INLINE void keep(Floats samples, std::int16_t* to) {
  hn::StoreU(hn::DemoteTo(kShorts, rounded(samples)), kShorts, to);
}
HWY_INLINE Floats kept(const std::int16_t* from) {
  return to_floats(hn::PromoteTo(kInts, hn::LoadU(kShorts, from)));
}

// The rows of `known` lie `step` apart, from one step above the image.
template <Alpha Kind, AnyPixel Pixel>
void interpolate_row(View<Kept<Kind, Pixel>> known, int step, int y, Pixel* row) {
  const auto weights = cubic_weights(static_cast<float>(y % step) / static_cast<float>(step));
  for (int i = 0; i < known.width; i += kLanes) {
    Floats sum = splat(0.0F);
#pragma GCC unroll 4
    for (int j = 0; j < 4; ++j) {
      sum = hn::MulAdd(splat(weights[j] / kFine), kept(&known(i, y / step + j)), sum);
    }
    store_samples(clamp_samples<Pixel>(divide_by_alpha<Kind>(sum)), row, i);
  }
}

template <Alpha Kind, AnyPixel Pixel>
void blur_kind(InputView<Pixel> in, View<Pixel> out, const BlurTaps& taps, CpuContext& context) {
  Filter filter{taps, taps.radius(Kind)};
  filter.step = widest_step(filter, Kind, kIsDeep<Pixel>);
  if (filter.step == 1) {
    blur_rows<Kind>(in, filter, 0, in.height, [out](Floats result, int i, int y) HWY_ATTR {
      result = divide_by_alpha<Kind>(result);
      // The taps sum to 1 only to within a deep sample's step.
      store_samples(kIsDeep<Pixel> ? clamp_samples<Pixel>(result) : result, out.row(y), i);
    });
    return;
  }
  const auto known = context.scratch_image<Kept<Kind, Pixel>>(
      {padded_samples(in.width), ceil_div(in.height, filter.step) + 3});
  blur_rows<Kind>(in, filter, -filter.step, known.height,
                  [known](Floats result, int i, int n)
                      HWY_ATTR { keep(hn::Mul(result, splat(kFine)), &known(i, n)); });
  parallel_rows(out.height,
                [&](int y) { interpolate_row<Kind>(known, filter.step, y, out.row(y)); });
}

template <AnyPixel Pixel>
void blur_by_taps(InputView<Pixel> in, View<Pixel> out, Alpha alpha, const BlurTaps& taps,
                  CpuContext& context) {
  (alpha == Alpha::opaque ? blur_kind<Alpha::opaque, Pixel>
                          : blur_kind<Alpha::translucent, Pixel>)(in, out, taps, context);
}

FILTERSCOPE_AT_BOTH_DEPTHS(blur_by_taps);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(blur_by_taps);

template <AnyPixel Pixel>
void blur(InputView<Pixel> in, View<Pixel> out, Alpha alpha, const BlurTaps& taps,
          CpuContext& context) {
  if (taps.params().kind == BlurKind::box && taps.params().passes == 1) {
    box_blur(in, out, alpha, taps.radius(alpha));
  } else {
    FILTERSCOPE_DISPATCH(blur_by_taps, Pixel)(in, out, alpha, taps, context);
  }
}

template void blur(ConstImageView, ImageView, Alpha, const BlurTaps&, CpuContext&);
template void blur(ConstDeepView, DeepView, Alpha, const BlurTaps&, CpuContext&);

}  // namespace filterscope
#endif
