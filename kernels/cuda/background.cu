// One pass each. A thread owns a few pixels, and memory bandwidth bounds the speed.
#include "kernels/background.hpp"

#include "kernels/cuda/fill_pixels.cuh"
#include "kernels/vector4.hpp"

namespace filterscope {

template <AnyPixel Pixel>
void gather_scene(View<const Pixel> in, ConstMaskView person, int side, DeepView cells,
                  CudaContext& context) {
  // The mask may miss the outline by this many pixels.
  const int margin = std::max(std::min(in.width, in.height) / 90, 1);
  fill_pixels(
      cells, context,
      [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
        // The mask is looked at in five rows and five columns, which span the cell and its margin.
        int cover = 0;
        const auto place = [=](int cell, int step, int size) {
          return std::min(std::max(cell * side - margin + step * (side - 1 + 2 * margin) / 4, 0),
                          size - 1);
        };
        for (int j = 0; j <= 4; ++j) {
          for (int i = 0; i <= 4; ++i)
            cover =
                std::max(cover, cover_at(person, place(x, i, in.width), place(y, j, in.height)));
        }
        Vector4 cell = cell_mean(in, side, x, y) * (1.0F * Rgba16::kMax / Pixel::kMax);
        // A trace of weight remains, so that the blur has some colour where all within its reach is
        // covered.
        constexpr float kTrace = 64;
        cell.a = std::max(cell.a * (1 - cover / 32.0F), float{kTrace});
        return to_pixel<Rgba16>(cell);
      },
      side * side * (sizeof(Pixel) + 1.0));
}

template <AnyPixel Pixel>
void clear_scene(InputView<Pixel> in, ConstMaskView person, View<Pixel> out, CudaContext& context) {
  fill_pixels(
      out, context,
      [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
        Pixel pixel = in(x, y);
        pixel.a = (pixel.a * cover_at(person, x, y) + 127) / 255;
        return pixel.a == 0 ? Pixel{} : pixel;
      },
      sizeof(Pixel) + 1);
}

template void gather_scene(ConstImageView, ConstMaskView, int, DeepView, CudaContext&);
template void gather_scene(ConstDeepView, ConstMaskView, int, DeepView, CudaContext&);
template void clear_scene(ConstImageView, ConstMaskView, ImageView, CudaContext&);
template void clear_scene(ConstDeepView, ConstMaskView, DeepView, CudaContext&);

}  // namespace filterscope
