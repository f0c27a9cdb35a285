// Non-local means, one offset at a time over a tile that fits a core's cache; a lane is a pixel.
//
// For one offset, all patch distances are a box filter of the squared differences between the tile
// and its shifted self. Exact integer sums slide down the columns and then along the row, so a
// patch costs the same whatever its size. The weight of q for p is also that of p for q: only half
// of the offsets are visited, and each weight is used twice. A batch of offsets goes down the tile
// together, so that the rows they share come from the first-level cache. An earlier frame has no
// such symmetry, so all of its offsets are visited.
//
// The bound is vector arithmetic. For each vector of pixels and pair of opposite offsets, the
// columns take 8 operations, the row 2, the weight 8 and the two sums 8.
#include "filterscope/nlm.hpp"

#include <algorithm>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/nlm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/nlm_tile-inl.hpp"
#include "kernels/cpu/nlm_weights-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

using namespace nlm_cpu;

// Offsets (dx, dy) to (dx + count - 1, dy). In the tile's own frame, their opposites too.
struct Batch {
  int dx, dy, count;
  Pixels* searched;
};

// Sums the columns of the patches around row `y`.
void start_columns(Tile& tile, Batch batch, int patch, int y, std::int32_t allowance) {
  const std::ptrdiff_t* const places = tile.layout.places();
  for (int step = 0; step < tile.layout.steps(); ++step) {
    for (int i = 0; i < batch.count; ++i) {
      Ints sum = splat(-allowance);
      for (int row = y - patch; row <= y + patch; ++row) {
        const Levels gap =
            minus(tile.own.levels.at(places[step], row),
                  batch.searched->levels.at(places[step + batch.dx + i], row + batch.dy));
        sum = add_dot(sum, gap, gap);
      }
      store(sum, tile.columns[i] + places[step]);
    }
  }
}

// Moves them from the row above to row `y`. With gaps e and l in the rows that enter and leave, a
// sum grows by e^2 - l^2, which is the one product (e + l) (e - l).
HWY_NOINLINE void slide_columns(Tile& tile, Batch batch, int y) {
  Pixels& other = *batch.searched;
  const std::ptrdiff_t* places = tile.layout.places() + batch.dx;
  for (std::ptrdiff_t x = 0, end = tile.layout.length(); x < end; x += kLanes, ++places) {
    const Levels sum = tile.own.end_sums.at(x, y);
    const Levels difference = tile.own.end_differences.at(x, y);
#pragma GCC unroll kBatch
    for (int i = 0; i < kBatch; ++i) {
      if (i == batch.count) break;
      const Levels gap_sum = minus(sum, other.end_sums.at(places[i], y + batch.dy));
      const Levels gap_difference =
          minus(difference, other.end_differences.at(places[i], y + batch.dy));
      store(add_dot(load(tile.columns[i] + x), gap_sum, gap_difference), tile.columns[i] + x);
    }
  }
}

// Slides a patch along the column sums, and turns its distances into weights.
template <bool ColourDiffers>
HWY_NOINLINE void weigh(Tile& tile, Batch batch, int patch, const Weighing& weighing) {
  const std::ptrdiff_t* places = tile.layout.places();
  Ints sums[kBatch];  // Of all but the last column of each patch.
#pragma GCC unroll kBatch
  for (Ints& sum : sums) sum = splat(0);
  for (int step = -patch; step < patch; ++step) {
#pragma GCC unroll kBatch
    for (int i = 0; i < kBatch; ++i)
      sums[i] = hn::Add(sums[i], load(tile.columns[i] + places[step]));
  }
  for (std::ptrdiff_t x = 0, end = tile.layout.length(); x < end; x += kLanes, ++places) {
    const std::ptrdiff_t enters = places[patch], leaves = places[-patch];
#pragma GCC unroll kBatch
    for (int i = 0; i < kBatch; ++i) {
      if (i == batch.count) break;
      const Ints sum = hn::Add(sums[i], load(tile.columns[i] + enters));
      sums[i] = hn::Sub(sum, load(tile.columns[i] + leaves));
      const Floats distance = weighing.distance(sum);
      store(weighing.brightness.weight(distance, i), tile.weights[i] + x);
      if (ColourDiffers) store(weighing.colour.weight(distance, i), tile.colour_weights[i] + x);
    }
  }
}

// Adds to row `y` its neighbours at the batch's offsets (`Sign` 1) or at their opposites (-1). A
// pair's weight is stored at the pixel that the offset leads from.
template <int Sign, Alpha Kind, bool ColourDiffers>
HWY_NOINLINE void accumulate(Tile& tile, Batch batch, int y) {
  Pixels& other = *batch.searched;
  const int from_y = y + Sign * batch.dy;
  const std::ptrdiff_t* places = tile.layout.places() + Sign * batch.dx;
  for (std::ptrdiff_t x = 0, end = tile.layout.length(); x < end; x += kLanes, ++places) {
    Floats brightness = load(tile.brightness_sum[y] + x);
    Floats red = load(tile.red_sum[y] + x);
    Floats blue = load(tile.blue_sum[y] + x);
    Floats total = load(tile.weight_sum[y] + x);
    Floats colour_total = load(tile.colour_weight_sum[y] + x);
#pragma GCC unroll kBatch
    for (int i = 0; i < kBatch; ++i) {
      if (i == batch.count) break;
      const std::ptrdiff_t from_x = places[Sign * i];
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
void add_batch(Tile& tile, Batch batch, const NlmParams& params) {
  const Weighing weighing(params, batch.dx, batch.dy);
  const bool is_symmetric = batch.searched == &tile.own;
  const int first = is_symmetric ? -batch.dy : 0;
  start_columns(tile, batch, params.patch, first, weighing.column_allowance);
  for (int y = first; y < tile.height; ++y) {
    if (y > first) slide_columns(tile, batch, y);
    weigh<ColourDiffers>(tile, batch, params.patch, weighing);
    if (y >= 0) accumulate<1, Kind, ColourDiffers>(tile, batch, y);
    if (is_symmetric && y + batch.dy < tile.height)
      accumulate<-1, Kind, ColourDiffers>(tile, batch, y + batch.dy);
  }
}

// Visits the search square: in the tile's own frame, the half that follows its centre in reading
// order.
template <Alpha Kind>
void search(Tile& tile, const NlmParams& params, Pixels& searched) {
  const bool is_symmetric = &searched == &tile.own;
  const auto add = params.chroma != 1 ? add_batch<Kind, true> : add_batch<Kind, false>;
  for (int dy = is_symmetric ? 0 : -params.search; dy <= params.search; ++dy) {
    for (int dx = is_symmetric && dy == 0 ? 1 : -params.search; dx <= params.search; dx += kBatch)
      add(tile, {dx, dy, std::min(kBatch, params.search + 1 - dx), &searched}, params);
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
  const int across = ceil_div(in.width, kLongestRow - 2 * reach);
  const int down = ceil_div(in.height, kTileHeight);
  parallel_ranges(across * down, [&](int begin, int end) {
    Tile& tile = *thread_scratch<Tile>();
    for (int i = begin; i < end; ++i) {
      const int column = i % across, row = i / across;
      tile.left = in.width * column / across;
      tile.top = in.height * row / down;
      tile.width = in.width * (column + 1) / across - tile.left;
      tile.height = in.height * (row + 1) / down - tile.top;
      tile.layout = RowLayout(tile.width + 2 * reach);
      read_tile(in, alpha, tile, params, tile.own);
      start_sums(alpha, tile);
      search_in(tile, params, tile.own);
      for (const View<const Pixel> frame : earlier) {
        read_tile(frame, alpha, tile, params, tile.earlier);
        search_in(tile, params, tile.earlier);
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
