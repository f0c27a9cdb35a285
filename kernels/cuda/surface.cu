// A texture's pixels are in an order that only the GPU knows, so they are written through a
// surface.
//
// A thread owns four pixels of a column, and asks for them all before it stores one. Nothing is in
// shared memory, and memory bandwidth bounds the speed. At 4K it takes less than half the time of
// cudaMemcpy2DToArray.
#include "kernels/surface.hpp"

#include "kernels/cuda/check.hpp"
#include "kernels/cuda/words.cuh"

namespace filterscope {
namespace {

constexpr int kRows = 4;

__global__ void write_surface_kernel(View<const unsigned> in, cudaSurfaceObject_t out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = kRows * (blockIdx.y * blockDim.y + threadIdx.y);
  if (!in.contains(x, top)) return;

  unsigned pixels[kRows];
#pragma unroll
  for (int i = 0; i < kRows; ++i) pixels[i] = in(x, min(top + i, in.height - 1));
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    if (top + i < in.height) surf2Dwrite(pixels[i], out, x * sizeof(Rgba), top + i);
  }
}

}  // namespace

void write_surface(ConstImageView in, Surface out, Stream stream) {
  const dim3 block(32, 8);
  const dim3 grid(ceil_div<int>(in.width, block.x), ceil_div<int>(in.height, kRows * block.y));
  write_surface_kernel<<<grid, block, 0, stream>>>(as_words(in), out);
  check_launch(stream);
}

}  // namespace filterscope
