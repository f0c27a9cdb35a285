// The tile that nlm.cpp works on, and how it is read and written. Highway includes this file once
// for each instruction set, hence the guard that toggles.
#if defined(FILTERSCOPE_NLM_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FILTERSCOPE_NLM_TILE_INL
#undef FILTERSCOPE_NLM_TILE_INL
#else
#define FILTERSCOPE_NLM_TILE_INL
#endif

#include <algorithm>
#include <array>

#include "filterscope/nlm.hpp"
#include "kernels/cpu/vectors-inl.hpp"
#include "kernels/pixel_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE::nlm_cpu {

inline constexpr int kTileWidth = 128;
inline constexpr int kTileHeight = 64;
inline constexpr int kMargin = 32;  // Around a tile. Whole vectors, and more than search + patch.
inline constexpr int kBatch = 7;
static_assert(kMargin > NlmParams::kMaxSearch + NlmParams::kMaxPatch);

// Patches are compared in this many steps to a level. With more, the largest sum would overflow.
template <AnyPixel Pixel>
inline constexpr int kPatchSteps = kIsDeep<Pixel> ? 6 : 1;

template <AnyPixel Pixel>
HWY_INLINE Ints in_patch_steps(Ints samples) {
  if (!kIsDeep<Pixel>) return samples;
  return rounded(hn::Mul(to_floats(samples), splat(1.0F * kPatchSteps<Pixel> / Pixel::kLevel)));
}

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

// A tile of one frame. Brightness is R + G + B. What remains of the colour is `red` and `blue`, 3 R
// and 3 B less that.
struct Pixels {
  InputPlane<std::int32_t> red_green, blue0;  // Pairs of 16-bit numbers, for distances.
  InputPlane<float> brightness, red, blue;    // Multiplied by alpha, in a translucent image.
  InputPlane<float> alpha;
};

struct Tile {
  int left, top;
  int width, height;  // The width is a whole number of vectors.
  Pixels own, earlier;
  Plane<std::int32_t, kBatch> columns;  // For each offset of a batch, at the current row.
  Plane<float, kBatch> weights, colour_weights;
  Plane<float, kTileHeight> brightness_sum, red_sum, blue_sum, weight_sum, colour_weight_sum;
};

// Reads the tile and `reach` pixels around it.
template <AnyPixel Pixel>
void read_tile(View<const Pixel> in, Alpha alpha, const Tile& tile, int reach, Pixels& to) {
  const int left = tile.left;
  const int begin = -round_up(reach, kLanes);
  const int end = tile.width - begin;
  const int inside_begin = std::max(begin, -left);
  const int inside_end = std::min(end, in.width - left);
  std::array<Pixel, kTileWidth + 2 * kMargin> mirrored{};
  for (int y = -reach; y < tile.height + reach; ++y) {
    const Pixel* const source = in.row(mirror(tile.top + y, in.height));
    const Pixel* row = source + left;
    if (inside_begin != begin || inside_end != end) {
      Pixel* const copy = mirrored.data() + kMargin;
      for (int x = -reach; x < inside_begin; ++x) copy[x] = source[mirror(left + x, in.width)];
      std::copy(row + inside_begin, row + inside_end, copy + inside_begin);
      for (int x = inside_end; x < end; ++x) copy[x] = source[mirror(left + x, in.width)];
      row = copy;
    }
    for (int x = begin; x < end; x += kLanes) {
      auto [r, g, b, a] = load_channels(row + x);
      Floats share = splat(1.0F);
      if (alpha == Alpha::translucent) {
        for (Ints* colour : {&r, &g, &b})
          *colour = hn::IfThenZeroElse(hn::Eq(a, splat(0)), *colour);
        share = to_floats(a);
        store(share, to.alpha[y] + x);
      }
      store(hn::Or(in_patch_steps<Pixel>(r), hn::ShiftLeft<16>(in_patch_steps<Pixel>(g))),
            to.red_green[y] + x);
      store(in_patch_steps<Pixel>(b), to.blue0[y] + x);
      const Floats sum = to_floats(hn::Add(hn::Add(r, g), b));
      store(hn::Mul(share, sum), to.brightness[y] + x);
      store(hn::Mul(share, hn::MulSub(splat(3.0F), to_floats(r), sum)), to.red[y] + x);
      store(hn::Mul(share, hn::MulSub(splat(3.0F), to_floats(b), sum)), to.blue[y] + x);
    }
  }
}

// Starts each pixel's sums with the pixel itself, whose weight is 1.
inline void start_sums(Alpha alpha, Tile& tile) {
  for (int y = 0; y < tile.height; ++y) {
    for (int x = 0; x < tile.width; x += kLanes) {
      const Floats weight = alpha == Alpha::opaque ? splat(1.0F) : load(tile.own.alpha[y] + x);
      store(load(tile.own.brightness[y] + x), tile.brightness_sum[y] + x);
      store(load(tile.own.red[y] + x), tile.red_sum[y] + x);
      store(load(tile.own.blue[y] + x), tile.blue_sum[y] + x);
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
  for (int y = 0; y < tile.height; ++y) {
    for (int x = 0; x < tile.width; x += kLanes) {
      const Floats brightness =
          hn::Div(hn::Mul(mix, load(tile.brightness_sum[y] + x)), load(tile.weight_sum[y] + x));
      const Floats scale = hn::Div(mix, load(colour_weight_sum[y] + x));
      const Floats red = hn::Mul(scale, load(tile.red_sum[y] + x));
      const Floats blue = hn::Mul(scale, load(tile.blue_sum[y] + x));
      const Channels own = load_channels(&in(tile.left + x, tile.top + y));
      const auto is_clear = hn::RebindMask(kFloats, hn::Eq(own.a, splat(0)));
      const auto mixed = [&](Ints was, Floats now) HWY_ATTR {
        return hn::IfThenElse(is_clear, to_floats(was), hn::MulAdd(keep, to_floats(was), now));
      };
      store_channels(mixed(own.r, hn::Add(brightness, red)),
                     mixed(own.g, hn::Sub(brightness, hn::Add(red, blue))),
                     mixed(own.b, hn::Add(brightness, blue)), own.a,
                     &out(tile.left + x, tile.top + y));
    }
  }
}

}  // namespace filterscope::HWY_NAMESPACE::nlm_cpu
HWY_AFTER_NAMESPACE();

#endif
