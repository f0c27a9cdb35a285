// The mask is drawn as the boxes are: a warp owns a tile of 32 by 8 pixels, each lane one column of
// it, and only the shapes that meet the tile are looked at. Nothing is in shared memory, and memory
// bandwidth bounds the rest.
#include "kernels/region.hpp"

#include "kernels/cuda/culling.cuh"
#include "kernels/cuda/fill_pixels.cuh"
#include "kernels/cuda/warp.cuh"

namespace filterscope {
namespace {

constexpr int kRows = 8;
constexpr int kWarps = 4;

__global__ void mask_kernel(const Shape* shapes, int count, ShapeStyle style, MaskView mask) {
  const int left = blockIdx.x * kWarpSize;
  const int top = (blockIdx.y * kWarps + threadIdx.y) * kRows;
  const int x = left + threadIdx.x;
  int column[kRows] = {};
  for_each_that_matters(
      count, [&](int i) { return shapes[i].meets(left, top, left + kWarpSize, top + kRows); },
      [&](int i) {
        for (int row = 0; row < kRows; ++row) {
          column[row] = max(column[row], style.cover(shapes[i], x, top + row));
        }
      });
  for (int row = 0; row < kRows; ++row) {
    if (mask.contains(x, top + row)) mask(x, top + row) = column[row];
  }
}

}  // namespace

void draw_mask(std::span<const Shape> shapes, ShapeStyle style, MaskView mask,
               CudaContext& context) {
  const dim3 grid(ceil_div(mask.width, kWarpSize), ceil_div(mask.height, kWarps * kRows));
  launch(context, mask_kernel, {"mask", grid, dim3(kWarpSize, kWarps), {mask.size(), 0, 1}},
         context.upload(shapes), static_cast<int>(shapes.size()), style, mask);
}

template <AnyPixel Pixel>
void cut_out(InputView<Pixel> in, ConstMaskView mask, View<Pixel> out, CudaContext& context) {
  fill_pixels(
      out, context, [=] __device__(int x, int y) { return cut_pixel(in(x, y), mask(x, y)); },
      sizeof(Pixel) + 1);
}

template <AnyPixel Pixel>
void blend(InputView<Pixel> original, InputView<Pixel> filtered, ConstMaskView mask, Side side,
           View<Pixel> out, CudaContext& context) {
  fill_pixels(
      out, context,
      [=] __device__(int x, int y) {
        return blend_pixel(original(x, y), filtered(x, y), mask(x, y), side);
      },
      2 * sizeof(Pixel) + 1);
}

template void cut_out(ConstImageView, ConstMaskView, ImageView, CudaContext&);
template void cut_out(ConstDeepView, ConstMaskView, DeepView, CudaContext&);
template void blend(ConstImageView, ConstImageView, ConstMaskView, Side, ImageView, CudaContext&);
template void blend(ConstDeepView, ConstDeepView, ConstMaskView, Side, DeepView, CudaContext&);

}  // namespace filterscope
