// A thread owns a few pixels, as in fill_pixels.cuh, and reads their taps through the cache.
// Nothing is in shared memory, and the arithmetic bounds the speed.
#include "kernels/resample.hpp"

#include "kernels/cuda/fill_pixels.cuh"
#include "kernels/vector4.hpp"

namespace filterscope {

template <AnyPixel Pixel>
void resample(InputView<Pixel> in, Viewport part, View<Pixel> out, CudaContext& context) {
  const auto across = ResampleAxis::across(in.size(), part, out.size());
  const auto down = ResampleAxis::down(in.size(), part, out.size());
  fill_pixels(out, context, [=] __device__(int x, int y) {
    Vector4 sum;  // The colours are multiplied by alpha.
    float total = 0;
    for (int j = down.first(y), bottom = j + down.taps(); j < bottom; ++j) {
      for (int i = across.first(x), right = i + across.taps(); i < right; ++i) {
        const Vector4 pixel = to_vector(in(across.within(i), down.within(j)));
        const float weight = across.weight(x, i) * down.weight(y, j);
        sum += Vector4{pixel.r, pixel.g, pixel.b, 1} * (pixel.a * weight);
        total += weight;
      }
    }
    Vector4 mean = sum * (1 / fmaxf(sum.a, 1e-20F));
    mean.a = sum.a / total;
    return to_pixel<Pixel>(mean);
  });
}

template void resample(ConstImageView, Viewport, ImageView, CudaContext&);
template void resample(ConstDeepView, Viewport, DeepView, CudaContext&);

}  // namespace filterscope
