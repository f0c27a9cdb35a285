// A thread owns a few pixels, as in fill_pixels.cuh. Nothing is in shared memory, and memory
// bandwidth bounds the speed.
#include "kernels/sharpen.hpp"

#include "kernels/cuda/fill_pixels.cuh"
#include "kernels/pixel_math.hpp"

namespace filterscope {

template <AnyPixel Pixel>
void sharpen(InputView<Pixel> in, InputView<Pixel> blurred, View<Pixel> out, SharpenParams params,
             CudaContext& context) {
  const float amount = params.amount, threshold = params.threshold * Pixel::kLevel;
  fill_pixels(
      out, context,
      [=] __device__(int x, int y) {
        const auto sharpened = [=](float sample, float smooth) {
          const float detail = sample - smooth;
          return sample + amount * (detail - fminf(fmaxf(detail, -threshold), threshold));
        };
        const Pixel pixel = in(x, y), smooth = blurred(x, y);
        return with_colour(pixel, sharpened(pixel.r, smooth.r), sharpened(pixel.g, smooth.g),
                           sharpened(pixel.b, smooth.b));
      },
      2 * sizeof(Pixel));
}

template void sharpen(ConstImageView, ConstImageView, ImageView, SharpenParams, CudaContext&);
template void sharpen(ConstDeepView, ConstDeepView, DeepView, SharpenParams, CudaContext&);

}  // namespace filterscope
