// Non-local means, one offset at a time over a tile that fits a core's cache; a lane is a pixel.
//
// For one offset, all patch distances are a box filter of the squared differences between the tile
// and its shifted self. Exact integer column sums slide down the tile, so a row costs the same
// whatever the patch's height. The weight of q for p is also that of p for q: only half of the
// offsets are visited, and each weight is used twice. A batch of offsets goes down the tile
// together, so that the rows they share come from the first-level cache.
//
// The bound is loads that straddle cache lines: for each vector of pixels and pair of opposite
// offsets there are 10, and one more for each column of the patch, beside about 40 operations.
#include "kernels/nlm.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/pixel_math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/nlm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

constexpr int kTileWidth = 128;
constexpr int kTileHeight = 64;
constexpr int kMargin = 32;  // Around a tile. Whole vectors, and more than search + patch.
constexpr int kBatch = 7;
static_assert(kMargin > NlmParams::kMaxSearch + NlmParams::kMaxPatch);

// Rows of a tile's values, where the coordinates may reach into the margin.
template <typename Value, int Rows, int RowsAbove = 0>
struct alignas(64) Plane {
  static constexpr int kPitch = kTileWidth + 2 * kMargin + 16;
  // The spare row keeps planes from lying whole pages apart, where they would share cache sets.
  std::array<Value, (RowsAbove + Rows + 1) * kPitch> values;

  Value* operator[](std::ptrdiff_t y) { return values.data() + (RowsAbove + y) * kPitch + kMargin; }
};

template <typename Value>
using InputPlane = Plane<Value, kTileHeight + kMargin, kMargin>;

// Brightness is R + G + B. What remains of the colour is `red` and `blue`, 3 R and 3 B less that.
struct Tile {
  int width, height;                          // The width is a whole number of vectors.
  InputPlane<std::int32_t> red_green, blue0;  // Pairs of 16-bit levels, for distances.
  InputPlane<float> brightness, red, blue;    // Multiplied by alpha, in a translucent image.
  InputPlane<float> alpha;
  Plane<std::int32_t, kBatch> columns;  // For each offset of a batch, at the current row.
  Plane<float, kBatch> weights, colour_weights;
  Plane<float, kTileHeight> brightness_sum, red_sum, blue_sum, weight_sum, colour_weight_sum;
};

// Offsets (dx, dy) to (dx + count - 1, dy).
struct Batch {
  int dx, dy, count;
};

struct Span {
  int begin, end;
};

// The whole vectors that cover each pixel that is in the tile or has a neighbour there at one of
// the offsets, and `extra` more on either side.
Span span_of(const Tile& tile, Batch batch, int extra = 0) {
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

// Reads the tile at (left, top) and `reach` pixels around it.
void read_tile(ConstImageView in, Alpha alpha, int left, int top, int reach, Tile& tile) {
  const int begin = -round_up(reach, kLanes);
  const int end = tile.width - begin;
  const int inside_begin = std::max(begin, -left);
  const int inside_end = std::min(end, in.width - left);
  std::array<Rgba, kTileWidth + 2 * kMargin> mirrored{};
  for (int y = -reach; y < tile.height + reach; ++y) {
    const Rgba* const source = in.row(mirror(top + y, in.height));
    const Rgba* row = source + left;
    if (inside_begin != begin || inside_end != end) {
      Rgba* const copy = mirrored.data() + kMargin;
      for (int x = -reach; x < inside_begin; ++x) copy[x] = source[mirror(left + x, in.width)];
      std::copy(row + inside_begin, row + inside_end, copy + inside_begin);
      for (int x = inside_end; x < end; ++x) copy[x] = source[mirror(left + x, in.width)];
      row = copy;
    }
    for (int x = begin; x < end; x += kLanes) {
      Ints pixels = load_pixels(row + x);
      Floats share = splat(1.0F);
      if (alpha == Alpha::translucent) {
        pixels = hn::IfThenZeroElse(hn::Eq(channel<3>(pixels), splat(0)), pixels);
        share = to_floats(channel<3>(pixels));
        store(share, tile.alpha[y] + x);
      }
      const Ints r = channel<0>(pixels);
      const Ints g = channel<1>(pixels);
      const Ints b = channel<2>(pixels);
      store(hn::Or(r, hn::ShiftLeft<16>(g)), tile.red_green[y] + x);
      store(b, tile.blue0[y] + x);
      const Floats sum = to_floats(hn::Add(hn::Add(r, g), b));
      store(hn::Mul(share, sum), tile.brightness[y] + x);
      store(hn::Mul(share, hn::MulSub(splat(3.0F), to_floats(r), sum)), tile.red[y] + x);
      store(hn::Mul(share, hn::MulSub(splat(3.0F), to_floats(b), sum)), tile.blue[y] + x);
    }
  }
}

// Starts each pixel's sums with the pixel itself, whose weight is 1.
void start_sums(Alpha alpha, Tile& tile) {
  for (int y = 0; y < tile.height; ++y) {
    for (int x = 0; x < tile.width; x += kLanes) {
      const Floats weight = alpha == Alpha::opaque ? splat(1.0F) : load(tile.alpha[y] + x);
      store(load(tile.brightness[y] + x), tile.brightness_sum[y] + x);
      store(load(tile.red[y] + x), tile.red_sum[y] + x);
      store(load(tile.blue[y] + x), tile.blue_sum[y] + x);
      store(weight, tile.weight_sum[y] + x);
      store(weight, tile.colour_weight_sum[y] + x);
    }
  }
}

struct Levels {
  Ints red_green, blue0;
};

HWY_INLINE Levels levels_at(Tile& tile, std::ptrdiff_t x, int y) {
  return {load(tile.red_green[y] + x), load(tile.blue0[y] + x)};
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
  const auto [begin, end] = span_of(tile, batch, patch);
  for (int i = 0; i < batch.count; ++i) {
    for (int x = begin; x < end; x += kLanes) {
      Ints sum = splat(-allowance);
      for (int row = y - patch; row <= y + patch; ++row) {
        sum = hn::Add(sum, distance(levels_at(tile, x, row),
                                    levels_at(tile, x + batch.dx + i, row + batch.dy)));
      }
      store(sum, tile.columns[i] + x);
    }
  }
}

// Moves them from the row above to row `y`.
HWY_NOINLINE void slide_columns(Tile& tile, Batch batch, int patch, int y) {
  const int enters = y + patch;
  const int leaves = y - patch - 1;
  const auto [begin, end] = span_of(tile, batch, patch);
  for (int x = begin; x < end; x += kLanes) {
    const Levels entering = levels_at(tile, x, enters);
    const Levels leaving = levels_at(tile, x, leaves);
    for (std::ptrdiff_t i = 0; i < batch.count; ++i) {
      const std::ptrdiff_t other_x = x + batch.dx + i;
      const Ints change = hn::Sub(distance(entering, levels_at(tile, other_x, enters + batch.dy)),
                                  distance(leaving, levels_at(tile, other_x, leaves + batch.dy)));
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
    const auto [begin, end] = span_of(tile, {dx, batch.dy, 1});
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
      brightness = hn::MulAdd(weight, load(tile.brightness[from_y] + from_x), brightness);
      red = hn::MulAdd(colour_weight, load(tile.red[from_y] + from_x), red);
      blue = hn::MulAdd(colour_weight, load(tile.blue[from_y] + from_x), blue);
      const Floats share = Kind == Alpha::opaque ? splat(1.0F) : load(tile.alpha[from_y] + from_x);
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
  start_columns(tile, batch, patch, -batch.dy, weighing.brightness.column_allowance);
  for (int y = -batch.dy; y < tile.height; ++y) {
    if (y > -batch.dy) slide_columns(tile, batch, patch, y);
    kWeigh[patch](tile, batch, weighing);
    if (y >= 0) accumulate<1, Kind, ColourDiffers>(tile, batch, y);
    if (y + batch.dy < tile.height) accumulate<-1, Kind, ColourDiffers>(tile, batch, y + batch.dy);
  }
}

// Visits the half of the search square that follows its centre in reading order.
template <Alpha Kind>
void search(Tile& tile, const NlmParams& params) {
  const int side = 2 * params.search + 1;
  const Weighing weighing{
      .brightness{params, params.strength},
      .colour{params, static_cast<double>(params.strength) * params.chroma},
      .colour_differs = params.chroma != 1,
      .falloff = params.falloff * std::numbers::log2e_v<float> / static_cast<float>(side * side)};
  const auto add = weighing.colour_differs ? add_batch<Kind, true> : add_batch<Kind, false>;
  for (int dy = 0; dy <= params.search; ++dy) {
    for (int dx = dy == 0 ? 1 : -params.search; dx <= params.search; dx += kBatch) {
      add(tile, {dx, dy, std::min(kBatch, params.search + 1 - dx)}, params.patch, weighing);
    }
  }
}

void write_tile(Tile& tile, ConstImageView in, ImageView out, int left, int top,
                const NlmParams& params) {
  auto& colour_weight_sum = params.chroma != 1 ? tile.colour_weight_sum : tile.weight_sum;
  const Floats mix = splat(params.mix / 3);
  const Floats keep = splat(1 - params.mix);
  for (int y = 0; y < tile.height; ++y) {
    for (int x = 0; x < tile.width; x += kLanes) {
      const Floats brightness =
          hn::Div(hn::Mul(mix, load(tile.brightness_sum[y] + x)), load(tile.weight_sum[y] + x));
      const Floats scale = hn::Div(mix, load(colour_weight_sum[y] + x));
      const Floats red = hn::Mul(scale, load(tile.red_sum[y] + x));
      const Floats blue = hn::Mul(scale, load(tile.blue_sum[y] + x));
      const Ints own = load_pixels(&in(left + x, top + y));
      const Ints result = to_pixels(
          hn::MulAdd(keep, to_floats(channel<0>(own)), hn::Add(brightness, red)),
          hn::MulAdd(keep, to_floats(channel<1>(own)), hn::Sub(brightness, hn::Add(red, blue))),
          hn::MulAdd(keep, to_floats(channel<2>(own)), hn::Add(brightness, blue)), channel<3>(own));
      store_pixels(hn::IfThenElse(hn::Eq(channel<3>(own), splat(0)), own, result),
                   &out(left + x, top + y));
    }
  }
}

void denoise(ConstImageView in, ImageView out, Alpha alpha, const NlmParams& params) {
  const int across = ceil_div(in.width, kTileWidth);
  parallel_ranges(across * ceil_div(in.height, kTileHeight), [&](int begin, int end) {
    Tile& tile = *thread_scratch<Tile>();
    for (int i = begin; i < end; ++i) {
      const int left = i % across * kTileWidth;
      const int top = i / across * kTileHeight;
      tile.width = std::min(kTileWidth, round_up(in.width - left, kLanes));
      tile.height = std::min(kTileHeight, in.height - top);
      read_tile(in, alpha, left, top, params.search + params.patch, tile);
      start_sums(alpha, tile);
      (alpha == Alpha::opaque ? search<Alpha::opaque> : search<Alpha::translucent>)(tile, params);
      write_tile(tile, in, out, left, top, params);
    }
  });
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(denoise);

void nlm(ConstImageView in, ImageView out, Alpha alpha, const NlmParams& params,
         CpuContext& /*context*/) {
  HWY_DYNAMIC_DISPATCH(denoise)(in, out, alpha, params);
}

}  // namespace filterscope
#endif
