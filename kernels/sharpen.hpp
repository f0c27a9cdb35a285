#pragma once

#include "filterscope/context.hpp"

namespace filterscope {

struct SharpenParams {
  float amount = 0.5F;  // Of the detail, which is added again.
  float threshold = 0;  // Levels. Detail is shrunk by this much, so that faint noise gains nothing.
};

// An unsharp mask: the detail is `in` less `blurred`. Alpha is kept, and `out` may be `blurred`.
template <AnyPixel Pixel>
void sharpen(InputView<Pixel> in, InputView<Pixel> blurred, View<Pixel> out, SharpenParams params,
             CpuContext& context);
template <AnyPixel Pixel>
void sharpen(InputView<Pixel> in, InputView<Pixel> blurred, View<Pixel> out, SharpenParams params,
             CudaContext& context);

}  // namespace filterscope
