// Non-local means, one offset at a time over a tile that fits a core's cache; a lane is a pixel.
//
// For one offset, all patch distances are a box filter of the squared differences between the tile
// and its shifted self. Exact integer column sums slide down the tile, so a row costs the same
// whatever the patch's height. The weight of q for p is also that of p for q: only half of the
// offsets are visited, and each weight is used twice. A batch of offsets goes down the tile
// together, so that the rows they share come from the first-level cache. An earlier
// frame has no such symmetry, so all of its offsets are visited.
//
// The bound is loads that straddle cache lines: for each vector of pixels and pair of opposite
// offsets there are 10, and one more for each column of the patch, beside about 40 operations.
#include "filterscope/nlm.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/nlm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/nlm_tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

using namespace nlm_cpu;

// Offsets (dx, dy) to (dx + count - 1, dy). In the tile's own frame, their opposites too.
struct Batch {
  int dx, dy, count;
  bool is_earlier;

  Pixels& searched(Tile& tile) const { return is_earlier ? tile.earlier : tile.own; }
};

struct Span {
  int begin, end;
};

// The whole vectors that cover each pixel that is in the tile or lends a weight to one there, and
// `extra` more on either side.
Span span_of(const Tile& tile, Batch batch, int extra = 0) {
  if (batch.is_earlier) return {-round_up(extra, kLanes), tile.width + extra};
  return {-round_up(std::max(batch.dx + batch.count - 1, 0) + extra, kLanes),
          tile.width + std::max(-batch.dx, 0) + extra};
}

// The base-2 logarithm of a weight, as a function of a patch's sum of squared differences.
struct Exponent {
  // Columns start this far below zero, which takes nearly all of the noise's share off a patch's
  // sum while it is an exact integer.
  std::int32_t column_allowance;
  float slope, at_zero;

  Exponent(const NlmParams& params, double strength) {
    const int side = 2 * params.patch + 1;
    const double samples = 3.0 * side * side;
    const double allowance = 2 * samples * params.noise * params.noise;
    column_allowance = static_cast<std::int32_t>(allowance / side);
    slope = static_cast<float>(-std::numbers::log2e / (samples * strength * strength));
    at_zero = static_cast<float>(-slope * (allowance - column_allowance * side));
  }
};

// In a float from 256 to 512, the top 8 bits of the mantissa are the whole part above 256. With
// this bias added to t, those are the exponent bits of 2^t, and the bits below are t's fraction.
constexpr float kBias = 256 + 127;

// 2^t from t + kBias, within 0.01%: a cubic gives the power of the fraction.
HWY_INLINE Floats exp2_biased(Floats biased) {
  // Fainter weights change nothing, and would lead to slow subnormal numbers.
  const Ints bits = hn::ShiftLeft<8>(hn::BitCast(kInts, hn::Max(biased, splat(kBias - 60))));
  const Floats whole_power = hn::BitCast(kFloats, hn::And(bits, splat(0x7F800000)));
  const Floats one_plus_fraction =
      hn::BitCast(kFloats, hn::OrAnd(splat(0x3F800000), bits, splat(0x007FFFFF)));
  Floats power = hn::MulAdd(splat(0.07802452F), one_plus_fraction, splat(-0.00800641F));
  power = hn::MulAdd(power, one_plus_fraction, splat(0.47777279F));
  power = hn::MulAdd(power, one_plus_fraction, splat(0.45213432F));
  return hn::Mul(power, whole_power);
}

struct Levels {
  Ints red_green, blue0;
};

HWY_INLINE Levels levels_at(Pixels& pixels, std::ptrdiff_t x, int y) {
  return {load(pixels.red_green[y] + x), load(pixels.blue0[y] + x)};
}

// One instruction squares both 16-bit halves of a lane and adds them.
HWY_INLINE Ints distance(Ints a, Ints b) {
  constexpr hn::ScalableTag<std::int16_t> kHalves;
  const auto difference = hn::Sub(hn::BitCast(kHalves, a), hn::BitCast(kHalves, b));
  Ints odd = splat(0);
  const Ints even = hn::ReorderWidenMulAccumulate(kInts, difference, difference, splat(0), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

HWY_INLINE Ints distance(Levels a, Levels b) {
  return hn::Add(distance(a.red_green, b.red_green), distance(a.blue0, b.blue0));
}

// Sums the columns of the patches around row `y`.
void start_columns(Tile& tile, Batch batch, int patch, int y, std::int32_t allowance) {
  Pixels& other = batch.searched(tile);
  const auto [begin, end] = span_of(tile, batch, patch);
  for (int i = 0; i < batch.count; ++i) {
    for (int x = begin; x < end; x += kLanes) {
      Ints sum = splat(-allowance);
      for (int row = y - patch; row <= y + patch; ++row) {
        sum = hn::Add(sum, distance(levels_at(tile.own, x, row),
                                    levels_at(other, x + batch.dx + i, row + batch.dy)));
      }
      store(sum, tile.columns[i] + x);
    }
  }
}

// Moves them from the row above to row `y`.
HWY_NOINLINE void slide_columns(Tile& tile, Batch batch, int patch, int y) {
  const int enters = y + patch;
  const int leaves = y - patch - 1;
  Pixels& other = batch.searched(tile);
  const auto [begin, end] = span_of(tile, batch, patch);
  for (int x = begin; x < end; x += kLanes) {
    const Levels entering = levels_at(tile.own, x, enters);
    const Levels leaving = levels_at(tile.own, x, leaves);
    for (std::ptrdiff_t i = 0; i < batch.count; ++i) {
      const std::ptrdiff_t other_x = x + batch.dx + i;
      const Ints change = hn::Sub(distance(entering, levels_at(other, other_x, enters + batch.dy)),
                                  distance(leaving, levels_at(other, other_x, leaves + batch.dy)));
      store(hn::Add(load(tile.columns[i] + x), change), tile.columns[i] + x);
    }
  }
}

struct Weighing {
  Exponent brightness, colour;
  bool colour_differs;
  float falloff;  // Of the exponent, for each square pixel of distance.
};

// Turns the column sums into weights.
template <int Patch>
void weigh(Tile& tile, Batch batch, const Weighing weighing) {
  for (int i = 0; i < batch.count; ++i) {
    const int dx = batch.dx + i;
    const float most = kBias - weighing.falloff * static_cast<float>(dx * dx + batch.dy * batch.dy);
    const auto weight = [most](Floats sum, Exponent exponent) HWY_ATTR {
      const Floats line = hn::MulAdd(sum, splat(exponent.slope), splat(most + exponent.at_zero));
      return exp2_biased(hn::Min(line, splat(most)));
    };
    const auto [begin, end] = span_of(tile, {dx, batch.dy, 1, batch.is_earlier});
    for (int x = begin; x < end; x += kLanes) {
      const std::int32_t* const columns = tile.columns[i] + x;
      Ints sum = load(columns);
#pragma GCC unroll 8
      for (int j = 1; j <= Patch; ++j) {
        sum = hn::Add(sum, hn::Add(load(columns - j), load(columns + j)));
      }
      store(weight(to_floats(sum), weighing.brightness), tile.weights[i] + x);
      if (weighing.colour_differs) {
        store(weight(to_floats(sum), weighing.colour), tile.colour_weights[i] + x);
      }
    }
  }
}

constexpr std::array<decltype(&weigh<0>), NlmParams::kMaxPatch + 1> kWeigh{
    weigh<0>, weigh<1>, weigh<2>, weigh<3>, weigh<4>, weigh<5>, weigh<6>, weigh<7>};

// Adds to row `y` its neighbours at the batch's offsets (`Sign` 1) or at their opposites (-1). A
// pair's weight is stored at the pixel that the offset leads from.
template <int Sign, Alpha Kind, bool ColourDiffers>
HWY_NOINLINE void accumulate(Tile& tile, Batch batch, int y) {
  Pixels& other = batch.searched(tile);
  const int from_y = y + Sign * batch.dy;
  for (int x = 0, width = tile.width; x < width; x += kLanes) {
    Floats brightness = load(tile.brightness_sum[y] + x);
    Floats red = load(tile.red_sum[y] + x);
    Floats blue = load(tile.blue_sum[y] + x);
    Floats total = load(tile.weight_sum[y] + x);
    Floats colour_total = load(tile.colour_weight_sum[y] + x);
#pragma GCC unroll kBatch
    for (int i = 0; i < kBatch; ++i) {
      if (i == batch.count) break;
      const std::ptrdiff_t from_x = std::ptrdiff_t{x} + Sign * (std::ptrdiff_t{batch.dx} + i);
      const std::ptrdiff_t stored_x = Sign > 0 ? x : from_x;
      const Floats weight = load(tile.weights[i] + stored_x);
      const Floats colour_weight = ColourDiffers ? load(tile.colour_weights[i] + stored_x) : weight;
      brightness = hn::MulAdd(weight, load(other.brightness[from_y] + from_x), brightness);
      red = hn::MulAdd(colour_weight, load(other.red[from_y] + from_x), red);
      blue = hn::MulAdd(colour_weight, load(other.blue[from_y] + from_x), blue);
      const Floats share = Kind == Alpha::opaque ? splat(1.0F) : load(other.alpha[from_y] + from_x);
      total = hn::MulAdd(weight, share, total);
      colour_total = hn::MulAdd(colour_weight, share, colour_total);
    }
    store(brightness, tile.brightness_sum[y] + x);
    store(red, tile.red_sum[y] + x);
    store(blue, tile.blue_sum[y] + x);
    store(total, tile.weight_sum[y] + x);
    if constexpr (ColourDiffers) store(colour_total, tile.colour_weight_sum[y] + x);
  }
}

template <Alpha Kind, bool ColourDiffers>
void add_batch(Tile& tile, Batch batch, int patch, const Weighing& weighing) {
  const int first = batch.is_earlier ? 0 : -batch.dy;
  start_columns(tile, batch, patch, first, weighing.brightness.column_allowance);
  for (int y = first; y < tile.height; ++y) {
    if (y > first) slide_columns(tile, batch, patch, y);
    kWeigh[patch](tile, batch, weighing);
    if (y >= 0) accumulate<1, Kind, ColourDiffers>(tile, batch, y);
    if (batch.is_earlier || y + batch.dy >= tile.height) continue;
    accumulate<-1, Kind, ColourDiffers>(tile, batch, y + batch.dy);
  }
}

// Visits the search square: in the tile's own frame, the half that follows its centre in reading
// order.
template <Alpha Kind>
void search(Tile& tile, const NlmParams& params, bool is_earlier) {
  const int side = 2 * params.search + 1;
  const Weighing weighing{
      .brightness{params, params.strength},
      .colour{params, static_cast<double>(params.strength) * params.chroma},
      .colour_differs = params.chroma != 1,
      .falloff = params.falloff * std::numbers::log2e_v<float> / static_cast<float>(side * side)};
  const auto add = weighing.colour_differs ? add_batch<Kind, true> : add_batch<Kind, false>;
  for (int dy = is_earlier ? -params.search : 0; dy <= params.search; ++dy) {
    for (int dx = dy == 0 && !is_earlier ? 1 : -params.search; dx <= params.search; dx += kBatch) {
      add(tile, {dx, dy, std::min(kBatch, params.search + 1 - dx), is_earlier}, params.patch,
          weighing);
    }
  }
}

template <AnyPixel Pixel>
void denoise(InputView<Pixel> in, View<Pixel> out, Alpha alpha, NlmParams params,
             std::span<const InputView<Pixel>> earlier) {
  params.strength *= kPatchSteps<Pixel>;
  params.noise *= kPatchSteps<Pixel>;
  const auto search_in =
      alpha == Alpha::opaque ? search<Alpha::opaque> : search<Alpha::translucent>;
  const int reach = params.search + params.patch;
  const int across = ceil_div(in.width, kTileWidth);
  parallel_ranges(across * ceil_div(in.height, kTileHeight), [&](int begin, int end) {
    Tile& tile = *thread_scratch<Tile>();
    for (int i = begin; i < end; ++i) {
      tile.left = i % across * kTileWidth;
      tile.top = i / across * kTileHeight;
      tile.width = std::min(kTileWidth, round_up(in.width - tile.left, kLanes));
      tile.height = std::min(kTileHeight, in.height - tile.top);
      read_tile(in, alpha, tile, reach, tile.own);
      start_sums(alpha, tile);
      search_in(tile, params, false);
      for (const View<const Pixel> frame : earlier) {
        read_tile(frame, alpha, tile, reach, tile.earlier);
        search_in(tile, params, true);
      }
      write_tile(tile, in, out, params);
    }
  });
}

FILTERSCOPE_AT_BOTH_DEPTHS(denoise);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(denoise);

template <AnyPixel Pixel>
void nlm(InputView<Pixel> in, View<Pixel> out, Alpha alpha, const NlmParams& params,
         CpuContext& /*context*/, std::span<const InputView<Pixel>> earlier) {
  FILTERSCOPE_DISPATCH(denoise, Pixel)(in, out, alpha, params, earlier);
}

template void nlm(ConstImageView, ImageView, Alpha, const NlmParams&, CpuContext&,
                  std::span<const ConstImageView>);
template void nlm(ConstDeepView, DeepView, Alpha, const NlmParams&, CpuContext&,
                  std::span<const ConstDeepView>);

}  // namespace filterscope
#endif
