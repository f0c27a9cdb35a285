#pragma once

#include "filterscope/context.hpp"

namespace filterscope {

// Swaps left and right.
template <AnyPixel Pixel>
void flip(InputView<Pixel> in, View<Pixel> out, CpuContext& context);
template <AnyPixel Pixel>
void flip(InputView<Pixel> in, View<Pixel> out, CudaContext& context);

}  // namespace filterscope
