// The sum of each pixel's weights, tile by tile with a lane for each pixel. For each offset the
// sums of squared differences slide down the columns. The exponentials bound the speed.
#include <algorithm>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/ladder_math.hpp"
#include "kernels/match_scale.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/ladder_matches.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "kernels/cpu/gaps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

using ladder::Formula;
using ladder::Tile;

constexpr int kWidth = 112;
constexpr int kHeight = 32;
constexpr int kColumns = kWidth + 16;  // With room for the widest patch, in whole vectors.

using Totals = float[kHeight][kWidth];

HWY_INLINE Ints squared_differences(const Rgba* p, const Rgba* q) {
  const Ints gaps = gaps_between(load_pixels(p), load_pixels(q));
  const auto square = [](Ints gap) HWY_ATTR { return small_product(gap, gap); };
  return hn::Add(hn::Add(square(channel<0>(gaps)), square(channel<1>(gaps))),
                 square(channel<2>(gaps)));
}

// Formula::weight() for the brightness.
HWY_INLINE Floats weights_for(Ints sums, float far, const Formula& formula) {
  const Floats excess = hn::Sub(to_floats(hn::Sub(sums, splat(formula.excused_whole))),
                                splat(formula.excused_fraction));
  const Floats exponent =
      hn::NegMulAdd(hn::Max(excess, splat(0.0F)), splat(formula.per_difference), splat(-far));
  // Fainter weights change nothing, and would lead to slow subnormal numbers.
  return hn::Exp(kFloats, hn::Max(exponent, splat(-40.0F)));
}

void add_offset(const Tile& tile, int left, int top, int dx, int dy, const Formula formula,
                Totals& totals) {
  const int patch = formula.patch;
  const float far = static_cast<float>(dx * dx + dy * dy) * formula.per_distance;
  // Row i has the sums of the squared differences above it, so two rows give any run of a column.
  alignas(64) std::int32_t above[kHeight + 2 * NlmParams::kMaxPatch + 1][kColumns];
  std::ranges::fill(above[0], 0);
  for (int i = 0; i < kHeight + 2 * patch; ++i) {
    const Rgba* const p = &tile(left - patch, top - patch + i);
    const Rgba* const q = &tile(left - patch + dx, top - patch + i + dy);
    for (int x = 0; x < kColumns; x += kLanes) {
      store(hn::Add(load(above[i] + x), squared_differences(p + x, q + x)), above[i + 1] + x);
    }
  }
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kColumns; x += kLanes) {
      store(hn::Sub(load(above[y + 2 * patch + 1] + x), load(above[y] + x)), above[y] + x);
    }
  }
  for (int y = 0; y < kHeight; ++y) {
    const Rgba* const others = &tile(left + dx, top + y + dy);
    for (int x = 0; x < kWidth; x += kLanes) {
      Ints sums = load(above[y] + x);
      for (int i = 1; i <= 2 * patch; ++i) sums = hn::Add(sums, load(above[y] + x + i));
      const Floats alphas = to_floats(channel<3>(load_pixels(others + x)));
      store(hn::MulAdd(alphas, weights_for(sums, far, formula), load(totals[y] + x)),
            totals[y] + x);
    }
  }
}

void map_tile(ConstImageView in, ImageView out, int left, int top, const Formula& formula) {
  constexpr Size kLoaded{kColumns, kHeight};
  const Tile tile(thread_scratch<Rgba>(Tile::pixels_for(kLoaded, formula.reach())), left, top,
                  kLoaded, formula.reach());
  tile.load(in, 0, 1);
  alignas(64) Totals totals = {};
  for (int dy = -formula.search; dy <= formula.search; ++dy) {
    for (int dx = -formula.search; dx <= formula.search; ++dx) {
      add_offset(tile, left, top, dx, dy, formula, totals);
    }
  }
  for (int y = top; y < std::min(top + kHeight, out.height); ++y) {
    for (int x = left; x < std::min(left + kWidth, out.width); ++x) {
      out(x, y) = match_pixel(totals[y - top][x - left] / 255, formula.search, in(x, y));
    }
  }
}

void map_tiles(ConstImageView in, ImageView out, const Formula& formula) {
  const int across = ceil_div(out.width, kWidth);
  parallel_rows(across * ceil_div(out.height, kHeight), [&](int i) {
    map_tile(in, out, i % across * kWidth, i / across * kHeight, formula);
  });
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(map_tiles);

void map_matches(ConstImageView in, ImageView out, const NlmParams& params,
                 CpuContext& /*context*/) {
  HWY_DYNAMIC_DISPATCH(map_tiles)(in, out, ladder::Formula(params));
}

}  // namespace filterscope
#endif
