// A thread owns a few pixels, as in fill_pixels.cuh. Nothing is in shared memory, and reading the
// cells through the cache bounds the speed.
#include "kernels/background.hpp"
#include "kernels/cuda/fill_pixels.cuh"
#include "kernels/vector4.hpp"

namespace filterscope {

template <AnyPixel Pixel>
void lay_on_cells(InputView<Pixel> in, ConstMaskView person, ConstDeepView cells, int side,
                  View<Pixel> out, CudaContext& context) {
  const float per_pixel = 1.0F / side;
  fill_pixels(
      out, context,
      [=] __device__(int x, int y) {
        const Pixel pixel = in(x, y);
        const int cover = cover_at(person, x, y);
        if (cover == 255) return pixel;
        const Vector4 behind =
            bilinear(cells.size(), (x + 0.5F) * per_pixel, (y + 0.5F) * per_pixel,
                     [&](int i, int j) { return to_vector(cells(i, j)); });
        const float share = cover * (1.0F / 255);
        const Vector4 mixed =
            to_vector(pixel) * share + behind * ((1 - share) * (1.0F * Pixel::kMax / Rgba16::kMax));
        return with_colour(pixel, mixed.r, mixed.g, mixed.b);
      },
      sizeof(Pixel) + 1);
}

template void lay_on_cells(ConstImageView, ConstMaskView, ConstDeepView, int, ImageView,
                           CudaContext&);
template void lay_on_cells(ConstDeepView, ConstMaskView, ConstDeepView, int, DeepView,
                           CudaContext&);

}  // namespace filterscope
