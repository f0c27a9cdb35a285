// A warp owns one square, whose cells are in shared memory, and a lane two of the cells. There are
// at most 3,072 squares whatever the picture's size, so the launch's latency bounds the speed.
#include "kernels/noise_level.hpp"

#include <cub/warp/warp_reduce.cuh>

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/warp.cuh"

namespace filterscope {
namespace {

using namespace noise_survey;

__global__ void survey_kernel(ConstImageView in, NoiseTally* tally) {
  using Reduce = cub::WarpReduce<Evidence>;
  __shared__ Cell cells[kSide][kSide];
  __shared__ Reduce::TempStorage storage;

  const int scale = blockIdx.z;
  const Size squares = squares_in(in.size(), scale);
  if (blockIdx.x >= squares.width || blockIdx.y >= squares.height) return;
  const int x = threadIdx.x % kSide;
  const int left = start_of(blockIdx.x, squares.width, in.width, scale) + (x << scale);
  for (int y = threadIdx.x / kSide; y < kSide; y += kWarpSize / kSide) {
    const int top = start_of(blockIdx.y, squares.height, in.height, scale) + (y << scale);
    cells[y][x] = scale == 0   ? cell_at<0>(in, left, top)
                  : scale == 1 ? cell_at<1>(in, left, top)
                               : cell_at<2>(in, left, top);
  }
  __syncwarp();

  Evidence own;
  for (int y = threadIdx.x / kSide; y < kSide; y += kWarpSize / kSide) own.add(cells, x, y, scale);
  const Evidence square = Reduce(storage).Reduce(own, [](const Evidence& a, const Evidence& b) {
    return Evidence{a.brightness + b.brightness, a.colour + b.colour, a.still + b.still,
                    a.spoilt + b.spoilt};
  });
  if (threadIdx.x == 0) vote(square, scale, *tally, [](int& votes) { atomicAdd(&votes, 1); });
}

}  // namespace

void tally_noise(ConstImageView in, NoiseTally* tally, CudaContext& context) {
  check_cuda(cudaMemsetAsync(tally, 0, sizeof(NoiseTally), context.stream()));
  const dim3 grid(kMostAcross, kMostAcross, NoiseTally::kScales);
  const Size coarsest = squares_in(in.size(), NoiseTally::kScales - 1);
  const Traffic traffic(coarsest, sizeof(Rgba) * kCells << 2 * (NoiseTally::kScales - 1), 0);
  launch(context, survey_kernel, {"noise level", grid, kWarpSize, traffic}, in, tally);
}

}  // namespace filterscope
