// A thread owns one cell, in each of a few small launches. Their number bounds the speed.
// Only the votes on a change of exposure are in shared memory.
//
// Groups are found by union-find: every cell points at an earlier one of its group, and atomicMin
// joins two groups whichever thread gets there first. A warp lies along a row, so a ballot links
// each run of cells without touching memory.
#include "kernels/motion.hpp"

#include "kernels/cuda/for_each_cell.cuh"
#include "kernels/cuda/launch.hpp"

namespace filterscope {
namespace {

constexpr int kNoGroup = -1;

// A cell's number is its place in `parents`, padding included.
struct Groups {
  View<int> parents;

  __device__ int number(int x, int y) const {
    return static_cast<int>(&parents(x, y) - parents.data);
  }

  __device__ int root_of(int cell) const {
    const volatile int* const parent = parents.data;  // Other threads are changing it.
    while (parent[cell] != cell) cell = parent[cell];
    return cell;
  }

  __device__ void join(int a, int b) const {
    while ((a = root_of(a)) != (b = root_of(b))) {
      const int later = max(a, b);
      b = min(a, b);
      a = atomicMin(&parents.data[later], b);
      if (a == later) return;
    }
  }
};

struct Exposure {
  int votes[motion::kGainBins];
  float gain;
};

__global__ void elect_gain_kernel(Exposure* exposure, int voters, Blobs* blobs) {
  __shared__ int votes[motion::kGainBins];
  votes[threadIdx.x] = exposure->votes[threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  exposure->gain = motion::median_gain(votes, voters);
  blobs->count = 0;
}

void group_cells(View<std::uint8_t> moves, Groups groups, View<Blob> extents,
                 CudaContext& context) {
  const Size grid = moves.size();
  for_each_cell(
      "link_runs", grid, 1 + sizeof(int), context, [=] __device__(int x, int y, unsigned lanes) {
        const bool is_grown = motion::is_near_motion(moves, x, y);
        const unsigned gaps_before = ~__ballot_sync(lanes, is_grown) & ((1U << threadIdx.x) - 1);
        const int run_start = x - threadIdx.x + 32 - __clz(gaps_before);
        groups.parents(x, y) = is_grown ? groups.number(run_start, y) : kNoGroup;
        if (is_grown) extents(x, y) = {grid.width, grid.height, 0, 0, 0};
      });
  for_each_cell("join_runs", grid, sizeof(int), context,
                [=] __device__(int x, int y, unsigned /*lanes*/) {
                  const auto is_grown = [&](int u, int v) {
                    return groups.parents.contains(u, v) && groups.parents(u, v) != kNoGroup;
                  };
                  if (!is_grown(x, y)) return;
                  const int cell = groups.number(x, y);
                  if (threadIdx.x == 0 && is_grown(x - 1, y)) groups.join(cell, cell - 1);
                  // Two runs need joining only where they first touch.
                  if (is_grown(x, y - 1) && !(is_grown(x - 1, y) && is_grown(x - 1, y - 1))) {
                    groups.join(cell, groups.number(x, y - 1));
                  }
                });
}

void measure_groups(View<std::uint8_t> moves, Groups groups, View<Blob> extents, int least_cells,
                    Blobs* blobs, CudaContext& context) {
  for_each_cell("measure_groups", moves.size(), 1, context,
                [=] __device__(int x, int y, unsigned lanes) {
                  // The first cell of a run that moves speaks for all of it.
                  const unsigned moving = __ballot_sync(lanes, moves(x, y) != 0);
                  if (((moving & ~(moving << 1)) >> threadIdx.x & 1) == 0) return;
                  const int length = __ffsll(~(std::uint64_t{moving} >> threadIdx.x)) - 1;
                  const int root = groups.root_of(groups.number(x, y));
                  const int stride = groups.number(0, 1);
                  Blob& blob = extents(root % stride, root / stride);
                  atomicMin(&blob.left, x);
                  atomicMin(&blob.top, y);
                  atomicMax(&blob.right, x + length - 1);
                  atomicMax(&blob.bottom, y);
                  atomicAdd(&blob.cells, length);
                });
  for_each_cell(
      "list_groups", moves.size(), sizeof(int), context,
      [=] __device__(int x, int y, unsigned /*lanes*/) {
        if (groups.parents(x, y) != groups.number(x, y) || extents(x, y).cells < least_cells)
          return;
        const int place = atomicAdd(&blobs->count, 1);
        if (place < Blobs::kMost) blobs->found[place] = extents(x, y);
      });
}

}  // namespace

void learn_background(ConstImageView in, int cell, View<CellColour> background,
                      CudaContext& context) {
  for_each_cell("learn_background", background.size(),
                cell * cell * sizeof(Rgba) + sizeof(CellColour), context,
                [=] __device__(int x, int y, unsigned /*lanes*/) {
                  background(x, y) = motion::cell_colour(in, cell, x, y);
                });
}

void find_motion(ConstImageView in, const MotionParams& params, View<CellColour> background,
                 Blobs* blobs, CudaContext& context) {
  const Size grid = background.size();
  const auto scratch = context.scratch_images<CellColour, std::uint8_t, int, Blob>(grid);
  const View<CellColour> now = std::get<0>(scratch);
  const View<std::uint8_t> moves = std::get<1>(scratch);
  const Groups groups{std::get<2>(scratch)};
  const View<Blob> extents = std::get<3>(scratch);
  const Exposure no_votes{};
  auto* const exposure = const_cast<Exposure*>(context.upload(std::span(&no_votes, 1)));

  for_each_cell("vote_for_gain", grid,
                params.cell * params.cell * sizeof(Rgba) + 2 * sizeof(CellColour), context,
                [=] __device__(int x, int y, unsigned lanes) {
                  now(x, y) = motion::cell_colour(in, params.cell, x, y);
                  // Most cells vote alike, so one lane casts the votes of all that agree with it.
                  const int bin = motion::gain_bin(now(x, y), background(x, y));
                  const unsigned alike = __match_any_sync(lanes, bin);
                  if (threadIdx.x == __ffs(alike) - 1)
                    atomicAdd(&exposure->votes[bin], __popc(alike));
                });
  launch(context, elect_gain_kernel,
         {"elect_gain", 1, motion::kGainBins, {{1, 1}, sizeof(Exposure), 0}}, exposure,
         grid.width * grid.height, blobs);
  for_each_cell("judge_cells", grid, 3 * sizeof(CellColour) + 1, context,
                [=] __device__(int x, int y, unsigned /*lanes*/) {
                  moves(x, y) = motion::judge(now(x, y), background(x, y), exposure->gain, params);
                });
  group_cells(moves, groups, extents, context);
  measure_groups(moves, groups, extents, params.least_cells, blobs, context);
}

}  // namespace filterscope
