// Each sample on its own. Memory bandwidth bounds the speed.
#pragma once

#include <algorithm>

#include "kernels/pixel_math.hpp"
#include "kernels/sharpen.hpp"

namespace filterscope {

template <AnyPixel Pixel>
void sharpen(InputView<Pixel> in, InputView<Pixel> blurred, View<Pixel> out, SharpenParams params,
             ThisContext& context) {
  const float amount = params.amount, threshold = params.threshold * Pixel::kLevel;
  fill_pixels(
      out, context,
      [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
        const auto sharpened = [=](float sample, float smooth) {
          const float detail = sample - smooth;
          return sample + amount * (detail - std::min(std::max(detail, -threshold), threshold));
        };
        const Pixel pixel = in(x, y), smooth = blurred(x, y);
        return with_colour(pixel, sharpened(pixel.r, smooth.r), sharpened(pixel.g, smooth.g),
                           sharpened(pixel.b, smooth.b));
      },
      2 * sizeof(Pixel));
}

template void sharpen(ConstImageView, ConstImageView, ImageView, SharpenParams, ThisContext&);
template void sharpen(ConstDeepView, ConstDeepView, DeepView, SharpenParams, ThisContext&);

}  // namespace filterscope
