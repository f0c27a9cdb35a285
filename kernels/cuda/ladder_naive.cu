// The first rung: the definition as it stands.
//
// A thread owns one pixel, and nothing is in shared memory. For each offset it reads two patches
// from global memory. The caches serve nearly all of those reads, so what bounds the speed is the
// instructions around them: each one mirrors two coordinates and works out an address.
#include "kernels/cuda/ladder_limit.hpp"
#include "kernels/cuda/launch.hpp"
#include "kernels/ladder_math.hpp"

namespace filterscope {
namespace {

using namespace ladder;

__global__ void naive_nlm_kernel(ConstImageView in, ImageView out, Formula formula) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (out.contains(x, y)) out(x, y) = denoise(in(x, y), Mirrored{in}, x, y, formula);
}

}  // namespace

void naive_nlm(ConstImageView in, ImageView out, const NlmParams& params, CudaContext& context) {
  const Formula formula(params);
  check_work("naive NLM", out.size(), formula, patch_pixels(params), most_on_gpu());
  const dim3 block(32, 8);
  const dim3 grid(ceil_div<int>(out.width, block.x), ceil_div<int>(out.height, block.y));
  launch(context, naive_nlm_kernel, {"naive_nlm", grid, block, out.size()}, in, out, formula);
}

}  // namespace filterscope
