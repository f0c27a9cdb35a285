// The second rung: the same sums, read from shared memory.
//
// A thread owns one pixel. The block first copies all that its threads will read into a tile, so a
// pixel is fetched and mirrored once and not thousands of times. Arithmetic bounds the speed:
// neighbouring threads still square the same differences over and over.
#include "kernels/cuda/ladder_limit.hpp"
#include "kernels/cuda/launch.hpp"
#include "kernels/ladder_math.hpp"

namespace filterscope {
namespace {

using namespace ladder;

constexpr int kWidth = 32;  // A warp reads along one row, so its lanes meet in no bank.
constexpr int kHeight = 8;

__global__ void tiled_nlm_kernel(ConstImageView in, ImageView out, Formula formula) {
  extern __shared__ Rgba tile_memory[];
  const int left = blockIdx.x * kWidth;
  const int top = blockIdx.y * kHeight;
  const Tile tile(tile_memory, left, top, {kWidth, kHeight}, formula.reach());
  tile.load(in, threadIdx.y * kWidth + threadIdx.x, kWidth * kHeight);
  __syncthreads();

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (out.contains(x, y)) out(x, y) = denoise(in(x, y), tile, x, y, formula);
}

}  // namespace

void tiled_nlm(ConstImageView in, ImageView out, const NlmParams& params, CudaContext& context) {
  const Formula formula(params);
  check_work("tiled NLM", out.size(), formula, patch_pixels(params), most_on_gpu());
  const dim3 grid(ceil_div(out.width, kWidth), ceil_div(out.height, kHeight));
  const std::size_t shared = sizeof(Rgba) * Tile::pixels_for({kWidth, kHeight}, formula.reach());
  launch(context, tiled_nlm_kernel, {"tiled_nlm", grid, dim3(kWidth, kHeight), out.size(), shared},
         in, out, formula);
}

}  // namespace filterscope
