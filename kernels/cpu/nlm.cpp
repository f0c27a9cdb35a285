// Non-local means, one offset at a time over a tile that fits a core's cache; a lane is a pixel.
//
// For one offset, all patch distances are a box filter of the squared differences between the tile
// and its shifted self. Exact integer sums slide down the columns and then along the row, so a
// patch costs the same whatever its size. The weight of q for p is also that of p for q: only half
// of the offsets are visited, and each weight is used twice. A batch of offsets goes down the tile
// together, so that the rows they share come from the first-level cache. An earlier frame has no
// such symmetry, so all of its offsets are visited.
//
// The bounds are vector arithmetic and loads. For each vector of pixels and pair of opposite
// offsets, the columns take 8 operations, the row 2, the weight 8 and the two sums 8.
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

// Adjacent vectors of a row, from `step`, with all of a batch's offsets. They share most of their
// neighbours, which are therefore loaded once for them all.
template <int Vectors, int Offsets>
struct Block {
  static constexpr int kNeighbours = Vectors + Offsets - 1;

  std::ptrdiff_t x(int vector) const { return (step + vector) * kLanes; }

  int step;
};

// Calls `work` with blocks that cover a row.
template <int Offsets = kBatch, typename Work>
HWY_INLINE void for_each_block(const Tile& tile, Batch batch, const Work& work) {
  if constexpr (Offsets > 1) {
    if (batch.count < Offsets) return for_each_block<Offsets - 1>(tile, batch, work);
  }
  constexpr int kVectors = kLanes >= 16 ? 3 : 2;  // The sums of more do not fit in the registers.
  const int steps = tile.layout.steps();
  int step = 0;
  for (; step + kVectors <= steps; step += kVectors) work(Block<kVectors, Offsets>{step});
  for (; step < steps; ++step) work(Block<1, Offsets>{step});
}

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
template <int Vectors, int Offsets>
HWY_INLINE void slide_block(Tile& tile, Batch batch, int y, Block<Vectors, Offsets> block) {
  Pixels& other = *batch.searched;
  const std::ptrdiff_t* const places = tile.layout.places() + block.step + batch.dx;
  Levels own_sums[Vectors], own_differences[Vectors];
#pragma GCC unroll 16
  for (int v = 0; v < Vectors; ++v) {
    own_sums[v] = tile.own.end_sums.at(block.x(v), y);
    own_differences[v] = tile.own.end_differences.at(block.x(v), y);
  }
#pragma GCC unroll 16
  for (int n = 0; n < block.kNeighbours; ++n) {
    const Levels sum = other.end_sums.at(places[n], y + batch.dy);
    const Levels difference = other.end_differences.at(places[n], y + batch.dy);
#pragma GCC unroll 16
    for (int v = 0; v < Vectors; ++v) {
      if (n < v || n - v >= Offsets) continue;
      std::int32_t* const column = tile.columns[n - v] + block.x(v);
      store(add_dot(load(column), minus(own_sums[v], sum), minus(own_differences[v], difference)),
            column);
    }
  }
}

HWY_NOINLINE HWY_FLATTEN void slide_columns(Tile& tile, Batch batch, int y) {
  for_each_block(tile, batch, [&](auto block) HWY_ATTR { slide_block(tile, batch, y, block); });
}

// Slides a patch along the column sums, and turns its distances into weights.
template <bool ColourDiffers>
HWY_NOINLINE void weigh(Tile& tile, Batch batch, int patch, const Weighing& given) {
  const Weighing weighing = given;  // No store can change a local copy, so it stays in registers.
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

struct WeightedSums {
  Floats brightness, red, blue, total, colour_total;
};

// Adds to row `y` its neighbours at the batch's offsets (`Sign` 1) or at their opposites (-1). A
// pair's weight is stored at the pixel that the offset leads from.
template <int Sign, Alpha Kind, bool ColourDiffers, int Vectors, int Offsets>
HWY_INLINE void accumulate_block(Tile& tile, Batch batch, int y, Block<Vectors, Offsets> block) {
  Pixels& other = *batch.searched;
  const int from_y = y + Sign * batch.dy;
  const std::ptrdiff_t* const places = tile.layout.places() + block.step + Sign * batch.dx;
  WeightedSums sums[Vectors];
#pragma GCC unroll 16
  for (int v = 0; v < Vectors; ++v) {
    const std::ptrdiff_t x = block.x(v);
    sums[v] = {load(tile.brightness_sum[y] + x), load(tile.red_sum[y] + x),
               load(tile.blue_sum[y] + x), load(tile.weight_sum[y] + x),
               load(tile.colour_weight_sum[y] + x)};
  }
  constexpr int kLeftmost = Sign > 0 ? 0 : 1 - Offsets;
#pragma GCC unroll 16
  for (int n = kLeftmost; n < kLeftmost + block.kNeighbours; ++n) {
    const std::ptrdiff_t from_x = places[n];
    const Floats brightness = load(other.brightness[from_y] + from_x);
    const Floats red = load(other.red[from_y] + from_x), blue = load(other.blue[from_y] + from_x);
    const Floats share = Kind == Alpha::opaque ? splat(1.0F) : load(other.alpha[from_y] + from_x);
#pragma GCC unroll 16
    for (int v = 0; v < Vectors; ++v) {
      const int i = Sign * (n - v);
      if (i < 0 || i >= Offsets) continue;
      const std::ptrdiff_t stored_x = Sign > 0 ? block.x(v) : from_x;
      const Floats weight = load(tile.weights[i] + stored_x);
      const Floats colour_weight = ColourDiffers ? load(tile.colour_weights[i] + stored_x) : weight;
      const auto add_share = [&](Floats each, Floats total) HWY_ATTR {
        return Kind == Alpha::opaque ? hn::Add(each, total) : hn::MulAdd(each, share, total);
      };
      sums[v] = {hn::MulAdd(weight, brightness, sums[v].brightness),
                 hn::MulAdd(colour_weight, red, sums[v].red),
                 hn::MulAdd(colour_weight, blue, sums[v].blue), add_share(weight, sums[v].total),
                 add_share(colour_weight, sums[v].colour_total)};
    }
  }
#pragma GCC unroll 16
  for (int v = 0; v < Vectors; ++v) {
    const std::ptrdiff_t x = block.x(v);
    store(sums[v].brightness, tile.brightness_sum[y] + x);
    store(sums[v].red, tile.red_sum[y] + x);
    store(sums[v].blue, tile.blue_sum[y] + x);
    store(sums[v].total, tile.weight_sum[y] + x);
    if constexpr (ColourDiffers) store(sums[v].colour_total, tile.colour_weight_sum[y] + x);
  }
}

template <int Sign, Alpha Kind, bool ColourDiffers>
HWY_NOINLINE HWY_FLATTEN void accumulate(Tile& tile, Batch batch, int y) {
  for_each_block(tile, batch, [&](auto block) HWY_ATTR {
    accumulate_block<Sign, Kind, ColourDiffers>(tile, batch, y, block);
  });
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
