// The tile that nlm.cpp works on, and how it is read and written. Highway includes this file once
// for each instruction set, hence the guard that toggles.
#if defined(FILTERSCOPE_NLM_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FILTERSCOPE_NLM_TILE_INL
#undef FILTERSCOPE_NLM_TILE_INL
#else
#define FILTERSCOPE_NLM_TILE_INL
#endif

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#include "filterscope/nlm.hpp"
#include "kernels/cpu/vectors-inl.hpp"
#include "kernels/pixel_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE::nlm_cpu {

inline constexpr int kLongestRow = 256;  // Of a tile, with all that its search reaches.
inline constexpr int kTileHeight = 40;
inline constexpr int kMostReach = NlmParams::kMaxSearch + NlmParams::kMaxPatch;
inline constexpr int kBatch = 7;
inline constexpr float kFullWeight = 1.5F;  // That of a patch which is the same.

// A row is cut into a run of pixels for each lane, and vector s holds pixel s of every run. So the
// neighbours of a vector's pixels are another whole vector, whose load straddles no cache lines.
class RowLayout {
 public:
  explicit RowLayout(int pixels) : steps_(ceil_div(pixels, kLanes)) {
    for (int step = -kMostReach; std::ptrdiff_t & place : places_) {
      const int within = (step % steps_ + steps_) % steps_;
      place = within * kLanes + (step - within) / steps_;
      ++step;
    }
  }

  int steps() const { return steps_; }
  int length() const { return steps_ * kLanes; }
  int pixel_at(int place) const { return place % kLanes * steps_ + place / kLanes; }
  // Where each vector starts. One beyond the runs' ends is in the neighbouring runs, a lane along;
  // its lanes that leave the row hold other values, which reach no pixel of the tile.
  const std::ptrdiff_t* places() const { return places_.data() + kMostReach; }

 private:
  int steps_;
  std::array<std::ptrdiff_t, kLongestRow / kLanes + 2 * kMostReach> places_{};
};

// Patches are compared in this many steps to a level. With more, the largest sum would overflow.
template <AnyPixel Pixel>
inline constexpr int kPatchSteps = kIsDeep<Pixel> ? 6 : 1;

template <AnyPixel Pixel>
HWY_INLINE Ints in_patch_steps(Ints samples) {
  if (!kIsDeep<Pixel>) return samples;
  return rounded(hn::Mul(to_floats(samples), splat(1.0F * kPatchSteps<Pixel> / Pixel::kLevel)));
}

// Rows of a tile's values, each in the order of a RowLayout.
template <typename Value, int Rows, int RowsAbove = 0>
struct alignas(64) Plane {
  static constexpr int kGap = 16;  // Between rows. It is at least a vector.
  static constexpr int kPitch = kLongestRow + kGap;
  std::array<Value, kGap + (RowsAbove + Rows) * kPitch> values;

  Value* operator[](std::ptrdiff_t y) { return values.data() + kGap + (RowsAbove + y) * kPitch; }

  // What is read beside a row is never used, but a subnormal number there would be slow.
  void clear_beside(int y, int length) {
    store(splat(Value{}), (*this)[y] - kLanes);
    store(splat(Value{}), (*this)[y] + length);
  }
};

template <typename Value>
using InputPlane = Plane<Value, kTileHeight + kMostReach, kMostReach>;

// Colours as pairs of 16-bit numbers, which one instruction multiplies and adds.
struct Levels {
  Ints red_green, blue0;
};

inline constexpr hn::ScalableTag<std::int16_t> kHalves;

HWY_INLINE Levels plus(Levels a, Levels b) {
  // Levels are not negative, so no half carries into the other.
  return {hn::Add(a.red_green, b.red_green), hn::Add(a.blue0, b.blue0)};
}

HWY_INLINE Levels minus(Levels a, Levels b) {
  const auto by_halves = [](Ints p, Ints q) HWY_ATTR {
    return hn::BitCast(kInts, hn::Sub(hn::BitCast(kHalves, p), hn::BitCast(kHalves, q)));
  };
  return {by_halves(a.red_green, b.red_green), by_halves(a.blue0, b.blue0)};
}

HWY_INLINE Ints add_dot(Ints sum, Levels a, Levels b) {
  const auto dot = [](Ints p, Ints q) HWY_ATTR {
    Ints odd = splat(0);
    const Ints even = hn::ReorderWidenMulAccumulate(kInts, hn::BitCast(kHalves, p),
                                                    hn::BitCast(kHalves, q), splat(0), odd);
    return hn::RearrangeToOddPlusEven(even, odd);
  };
  return hn::Add(sum, hn::Add(dot(a.red_green, b.red_green), dot(a.blue0, b.blue0)));
}

struct LevelPlanes {
  InputPlane<std::int32_t> red_green, blue0;

  HWY_INLINE Levels at(std::ptrdiff_t x, std::ptrdiff_t y) {
    return {load(red_green[y] + x), load(blue0[y] + x)};
  }
  HWY_INLINE void set(std::ptrdiff_t x, std::ptrdiff_t y, Levels levels) {
    store(levels.red_green, red_green[y] + x);
    store(levels.blue0, blue0[y] + x);
  }
};

// A tile of one frame. Brightness is R + G + B. What remains of the colour is `red` and `blue`, 3 R
// and 3 B less that.
struct Pixels {
  LevelPlanes levels;
  // Of the two rows that enter and leave a patch as it moves down to this one.
  LevelPlanes end_sums, end_differences;
  InputPlane<float> brightness, red, blue;  // Multiplied by alpha, in a translucent image.
  InputPlane<float> alpha;
};

struct Tile {
  int left, top, width, height;
  RowLayout layout;  // Of the width, and the reach of the search on either side.
  Pixels own, earlier;
  Plane<std::int32_t, kBatch> columns;  // For each offset of a batch, at the current row.
  Plane<float, kBatch> weights, colour_weights;
  Plane<float, kTileHeight> brightness_sum, red_sum, blue_sum, weight_sum, colour_weight_sum;
};

// Moves pixels between a row of the picture and the order of the tile's rows.
template <AnyPixel Pixel>
class RowShuffle {
 public:
  RowShuffle(const Tile& tile, int reach, int picture_width)
      : length_(tile.layout.length()), left_(tile.left), width_(tile.width) {
    for (int place = 0; place < length_; ++place) {
      const int x = tile.layout.pixel_at(place) - reach;
      columns_[place] = mirror(left_ + x, picture_width);
      if (x >= 0) places_[x] = place;
    }
  }

  // The processor cannot foresee the shuffled order, or where the tile's next row starts.
  void prefetch(const Pixel* row) const {
    for (int x = left_; x < left_ + width_; x += 64 / sizeof(Pixel)) hwy::Prefetch(row + x);
  }

  // The result lasts until the next call.
  Pixel* read(const Pixel* row) {
#pragma GCC unroll 4
    for (int place = 0, end = length_; place < end; ++place) pixels_[place] = row[columns_[place]];
    return pixels_.data();
  }

  // Writes the tile's own part of what read() returned.
  void write(Pixel* row) const {
    row += left_;
#pragma GCC unroll 4
    for (int x = 0, end = width_; x < end; ++x) row[x] = pixels_[places_[x]];
  }

 private:
  alignas(64) std::array<Pixel, kLongestRow> pixels_{};
  std::array<int, kLongestRow> columns_{}, places_{};
  int length_, left_, width_;
};

// Reads the tile, and as much around it as the patches of its search reach.
template <AnyPixel Pixel>
void read_tile(View<const Pixel> in, Alpha alpha, const Tile& tile, const NlmParams& params,
               Pixels& to) {
  const int patch = params.patch, reach = params.search + patch, length = tile.layout.length();
  RowShuffle<Pixel> shuffle(tile, reach, in.width);
  for (int y = -reach; y < tile.height + reach; ++y) {
    shuffle.prefetch(in.row(mirror(tile.top + y + 2, in.height)));
    const Pixel* const row = shuffle.read(in.row(mirror(tile.top + y, in.height)));
    for (auto* plane : {&to.brightness, &to.red, &to.blue, &to.alpha})
      plane->clear_beside(y, length);
    for (int x = 0; x < length; x += kLanes) {
      auto [r, g, b, a] = load_channels(row + x);
      Floats share = splat(1.0F);
      if (alpha == Alpha::translucent) {
        for (Ints* colour : {&r, &g, &b})
          *colour = hn::IfThenZeroElse(hn::Eq(a, splat(0)), *colour);
        share = to_floats(a);
        store(share, to.alpha[y] + x);
      }
      const Levels levels{
          hn::Or(in_patch_steps<Pixel>(r), hn::ShiftLeft<16>(in_patch_steps<Pixel>(g))),
          in_patch_steps<Pixel>(b)};
      to.levels.set(x, y, levels);
      if (const int leaves = y - 2 * patch - 1; leaves >= -reach) {
        const Levels leaving = to.levels.at(x, leaves);
        to.end_sums.set(x, y - patch, plus(levels, leaving));
        to.end_differences.set(x, y - patch, minus(levels, leaving));
      }
      const Floats sum = to_floats(hn::Add(hn::Add(r, g), b));
      store(hn::Mul(share, sum), to.brightness[y] + x);
      store(hn::Mul(share, hn::MulSub(splat(3.0F), to_floats(r), sum)), to.red[y] + x);
      store(hn::Mul(share, hn::MulSub(splat(3.0F), to_floats(b), sum)), to.blue[y] + x);
    }
  }
}

// Starts each pixel's sums with the pixel itself.
inline void start_sums(Alpha alpha, Tile& tile) {
  const int length = tile.layout.length();
  for (int i = 0; i < kBatch; ++i) {
    tile.weights.clear_beside(i, length);
    tile.colour_weights.clear_beside(i, length);
  }
  const Floats full = splat(kFullWeight);
  for (int y = 0; y < tile.height; ++y) {
    for (int x = 0; x < length; x += kLanes) {
      const Floats weight =
          alpha == Alpha::opaque ? full : hn::Mul(full, load(tile.own.alpha[y] + x));
      store(hn::Mul(full, load(tile.own.brightness[y] + x)), tile.brightness_sum[y] + x);
      store(hn::Mul(full, load(tile.own.red[y] + x)), tile.red_sum[y] + x);
      store(hn::Mul(full, load(tile.own.blue[y] + x)), tile.blue_sum[y] + x);
      store(weight, tile.weight_sum[y] + x);
      store(weight, tile.colour_weight_sum[y] + x);
    }
  }
}

template <AnyPixel Pixel>
void write_tile(Tile& tile, InputView<Pixel> in, View<Pixel> out, const NlmParams& params) {
  auto& colour_weight_sum = params.chroma != 1 ? tile.colour_weight_sum : tile.weight_sum;
  const Floats mix = splat(params.mix / 3);
  const Floats keep = splat(1 - params.mix);
  RowShuffle<Pixel> shuffle(tile, params.search + params.patch, in.width);
  for (int y = 0; y < tile.height; ++y) {
    shuffle.prefetch(out.row(tile.top + y));
    Pixel* const row = shuffle.read(in.row(tile.top + y));
    for (int x = 0; x < tile.layout.length(); x += kLanes) {
      const Floats brightness =
          hn::Div(hn::Mul(mix, load(tile.brightness_sum[y] + x)), load(tile.weight_sum[y] + x));
      const Floats scale = hn::Div(mix, load(colour_weight_sum[y] + x));
      const Floats red = hn::Mul(scale, load(tile.red_sum[y] + x));
      const Floats blue = hn::Mul(scale, load(tile.blue_sum[y] + x));
      const Channels own = load_channels(row + x);
      const auto is_clear = hn::RebindMask(kFloats, hn::Eq(own.a, splat(0)));
      const auto mixed = [&](Ints was, Floats now) HWY_ATTR {
        return hn::IfThenElse(is_clear, to_floats(was), hn::MulAdd(keep, to_floats(was), now));
      };
      store_channels(mixed(own.r, hn::Add(brightness, red)),
                     mixed(own.g, hn::Sub(brightness, hn::Add(red, blue))),
                     mixed(own.b, hn::Add(brightness, blue)), own.a, row + x);
    }
    shuffle.write(out.row(tile.top + y));
  }
}

}  // namespace filterscope::HWY_NAMESPACE::nlm_cpu
HWY_AFTER_NAMESPACE();

#endif
