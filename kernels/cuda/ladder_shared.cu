// The third rung: fewer comparisons, and a different picture.
//
// A block owns a square of 8 by 8 pixels, and pretends that they all have the weights of the middle
// one. Its threads first share out the offsets, and leave the weights in shared memory beside the
// tile; then each owns one pixel. That is a 64th of the comparisons, so the weighted sum bounds the
// speed. The price is paid wherever an edge crosses a square.
#include "kernels/cuda/ladder_limit.hpp"
#include "kernels/cuda/launch.hpp"
#include "kernels/ladder_math.hpp"

namespace filterscope {
namespace {

using namespace ladder;

constexpr int kSide = kSharingSide;

__global__ void shared_nlm_kernel(ConstImageView in, ImageView out, Formula formula) {
  extern __shared__ Weight weight_memory[];
  const int left = blockIdx.x * kSide;
  const int top = blockIdx.y * kSide;
  const int thread = threadIdx.y * kSide + threadIdx.x;

  auto* const tile_memory = reinterpret_cast<Rgba*>(weight_memory + formula.offsets());
  const Tile tile(tile_memory, left, top, {kSide, kSide}, formula.reach());
  tile.load(in, thread, kSide * kSide);
  __syncthreads();

  const SharedWeights weights{weight_memory, formula};
  weights.find(tile, left, top, in.size(), thread, kSide * kSide);
  __syncthreads();

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (out.contains(x, y)) out(x, y) = weighted_mean(in(x, y), tile, x, y, formula, weights);
}

}  // namespace

void shared_nlm(ConstImageView in, ImageView out, const NlmParams& params, CudaContext& context) {
  const Formula formula(params);
  check_work("block-shared NLM", out.size(), formula, shared_pairs(params), most_on_gpu());
  const dim3 grid(ceil_div(out.width, kSide), ceil_div(out.height, kSide));
  const std::size_t shared = sizeof(Weight) * formula.offsets() +
                             sizeof(Rgba) * Tile::pixels_for({kSide, kSide}, formula.reach());
  launch(context, shared_nlm_kernel, {"shared_nlm", grid, dim3(kSide, kSide), out.size(), shared},
         in, out, formula);
}

}  // namespace filterscope
