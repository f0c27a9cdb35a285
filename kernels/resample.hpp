// Scales a part of a picture to fill another.
#pragma once

#include "kernels/region.hpp"

namespace filterscope {

// A rectangle, in shares of a picture's width and height.
struct Viewport {
  float left = 0, top = 0, width = 1, height = 1;

  bool operator==(const Viewport&) const = default;
};

// Enlarges with Catmull-Rom's cubic. Reduces by the mean of bilinear samples, one for each pixel
// covered, up to `most_samples` along each side. Colours are weighted by their alpha.
template <AnyPixel Pixel>
void resample(InputView<Pixel> in, Viewport part, int most_samples, View<Pixel> out,
              CpuContext& context);
template <AnyPixel Pixel>
void resample(InputView<Pixel> in, Viewport part, int most_samples, View<Pixel> out,
              CudaContext& context);

// The same for a mask, which is always sampled bilinearly.
void resample(ConstMaskView in, Viewport part, MaskView out, CpuContext& context);
void resample(ConstMaskView in, Viewport part, MaskView out, CudaContext& context);

}  // namespace filterscope
