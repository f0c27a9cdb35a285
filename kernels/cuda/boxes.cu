// Boxes, tabs and text in one launch, whatever their number.
//
// A warp owns a tile of 32 by 8 pixels, and each lane one column of it. The lanes test 32 marks at
// a time against the tile, and a ballot tells all of them which few to paint. Nothing is in shared
// memory. With few marks the copy of the picture bounds the speed, and with many the tests do.
#include "kernels/boxes.hpp"

#include "kernels/cuda/culling.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/words.cuh"

namespace filterscope {
namespace {

constexpr int kRows = 8;
constexpr int kWarps = 4;

template <AnyPixel Pixel>
__global__ void boxes_kernel(View<const Word<Pixel>> in, View<Word<Pixel>> out,
                             const Mark* __restrict__ marks, int count, MarkStyle style) {
  const int left = blockIdx.x * kWarpSize;
  const int top = (blockIdx.y * kWarps + threadIdx.y) * kRows;
  const int x = left + threadIdx.x;
  const PixelRect tile = PixelRect::of(left, top, left + kWarpSize, top + kRows);

  // Asked for first, so that they arrive while the marks are tested.
  Word<Pixel> pixels[kRows] = {};
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    if (in.contains(x, top + i)) pixels[i] = in(x, top + i);
  }

  Paint column[kRows];
  for_each_that_matters(
      count, [&](int i) { return style.touches(marks[i].box, marks[i].tab, tile); },
      [&](int i) { paint_column(Mark(marks[i]), style, x, top, column); });

#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    if (column[i].clear < 1) pixels[i] = to_word(column[i].over(from_word(pixels[i])));
    if (out.contains(x, top + i)) out(x, top + i) = pixels[i];
  }
}

}  // namespace

template <AnyPixel Pixel>
void boxes(InputView<Pixel> in, View<Pixel> out, const Drawing& drawing, CudaContext& context) {
  MarkStyle style = drawing.style;
  const auto [marks, letters, strip] =
      context.upload_together(drawing.marks, drawing.letters, drawing.strip);
  style.letters = letters;
  style.strip = strip;
  const dim3 grid(ceil_div(out.width, kWarpSize), ceil_div(out.height, kWarps * kRows));
  launch(context, boxes_kernel<Pixel>, {"boxes", grid, dim3(kWarpSize, kWarps), out}, as_words(in),
         as_words(out), marks, static_cast<int>(drawing.marks.size()), style);
}

template void boxes(ConstImageView, ImageView, const Drawing&, CudaContext&);
template void boxes(ConstDeepView, DeepView, const Drawing&, CudaContext&);

}  // namespace filterscope
