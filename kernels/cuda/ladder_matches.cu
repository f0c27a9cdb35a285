// The sum of each pixel's weights, with one of the tuned kernel's ideas: neighbouring patches
// overlap.
//
// A thread owns eight pixels of a column, and the block's tile is in shared memory. For each offset
// a thread slides down its column, where one squared difference enters the sum and one leaves, and
// shuffles add the columns of a patch. The last lanes only supply columns. The shuffles and the
// squaring bound the speed.
#include "kernels/cuda/ladder_limit.hpp"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/ladder_math.hpp"
#include "kernels/match_scale.hpp"

namespace filterscope {
namespace {

using namespace ladder;

constexpr int kWarps = 4;
constexpr int kRows = 8;

__host__ __device__ Size block_output(int patch) {
  return {kWarpSize - 2 * patch, kWarps * kRows};
}

__global__ void matches_kernel(ConstImageView in, ImageView out, Formula formula) {
  extern __shared__ Rgba tile_memory[];
  const int patch = formula.patch;
  const Size owned = block_output(patch);
  const int left = blockIdx.x * owned.width;
  const Tile tile(tile_memory, left, blockIdx.y * owned.height, owned, formula.reach());
  tile.load(in, threadIdx.y * kWarpSize + threadIdx.x, kWarps * kWarpSize);
  __syncthreads();

  const bool owns_pixels = threadIdx.x < owned.width;
  const int x = left + min(threadIdx.x, owned.width - 1);
  const int u = left + threadIdx.x - patch;  // The column that this lane sums.
  const int top = blockIdx.y * owned.height + threadIdx.y * kRows;
  float totals[kRows] = {};
  for (int dy = -formula.search; dy <= formula.search; ++dy) {
    for (int dx = -formula.search; dx <= formula.search; ++dx) {
      const auto square_at = [&](int v) {
        return squared_difference(tile(u, v), tile(u + dx, v + dy));
      };
      int column = 0;
      for (int v = top - patch; v < top + patch; ++v) column += square_at(v);
#pragma unroll
      for (int i = 0; i < kRows; ++i) {
        column += square_at(top + i + patch);
        int sum = column;
        for (int lane = 1; lane <= 2 * patch; ++lane)
          sum += __shfl_down_sync(kAllLanes, column, lane);
        totals[i] += tile(x + dx, top + i + dy).a * formula.weight(sum, dx, dy).brightness;
        column -= square_at(top + i - patch);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    if (!owns_pixels || !out.contains(x, top + i)) return;
    out(x, top + i) = match_pixel(totals[i] / 255, formula.search, in(x, top + i));
  }
}

}  // namespace

void map_matches(ConstImageView in, ImageView out, const NlmParams& params, CudaContext& context) {
  const Formula formula(params);
  check_work("the map of matches", out.size(), formula, 2 * params.patch + 3, most_on_gpu());
  const Size owned = block_output(params.patch);
  const dim3 grid(ceil_div(out.width, owned.width), ceil_div(out.height, owned.height));
  const std::size_t shared = sizeof(Rgba) * Tile::pixels_for(owned, formula.reach());
  launch(context, matches_kernel, {"matches", grid, dim3(kWarpSize, kWarps), out.size(), shared},
         in, out, formula);
}

}  // namespace filterscope
