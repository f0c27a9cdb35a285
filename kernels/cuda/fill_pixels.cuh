// The simplest shape of kernel: each output pixel is a function of its position.
//
// A thread owns as many pixels side by side as fill a 16-byte word: four, or two deep ones. Nothing
// is in shared memory, and memory bandwidth bounds the speed.
#pragma once

#include "filterscope/context.hpp"
#include "kernels/cuda/launch.hpp"

namespace filterscope {

template <typename Pixel>
struct alignas(16) PixelGroup {
  static constexpr int kCount = 16 / sizeof(Pixel);
  Pixel pixel[kCount];
};

template <typename Pixel, typename PixelAt>
__global__ void fill_pixels_kernel(View<Pixel> out, PixelAt pixel_at) {
  using Group = PixelGroup<Pixel>;
  const int x = Group::kCount * (blockIdx.x * blockDim.x + threadIdx.x);
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;

  // Past the right edge the last pixel repeats, into the row's padding.
  Group group;
#pragma unroll
  for (int i = 0; i < Group::kCount; ++i) group.pixel[i] = pixel_at(min(x + i, out.width - 1), y);
  reinterpret_cast<Group&>(out(x, y)) = group;
}

// Sets each pixel of `out` to `pixel_at(x, y)`, a __device__ lambda that needs `bytes_read` for
// each. The launch is named after the caller.
template <typename Pixel, typename PixelAt>
void fill_pixels(View<Pixel> out, CudaContext& context, PixelAt pixel_at,
                 double bytes_read = sizeof(Pixel),
                 std::string_view caller = __builtin_FUNCTION()) {
  const std::string_view name = caller.substr(0, caller.find('<'));
  const dim3 block(32, 8);
  const dim3 grid(ceil_div<int>(out.width, PixelGroup<Pixel>::kCount * block.x),
                  ceil_div<int>(out.height, block.y));
  launch(context, fill_pixels_kernel<Pixel, PixelAt>,
         {name, grid, block, {out.size(), bytes_read, sizeof(Pixel)}}, out, pixel_at);
}

}  // namespace filterscope
