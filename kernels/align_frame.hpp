// Moves each block of an earlier frame to where it is in the present one.
//
// The search starts on small copies of the frames, where a large motion is one pixel. Each larger
// copy doubles the offsets that were found, and corrects them by a pixel.
#pragma once

#include "filterscope/context.hpp"

namespace filterscope {

// What has come in over the picture's edge is taken from `now`.
template <AnyPixel Pixel>
void align_frame(InputView<Pixel> now, InputView<Pixel> earlier, View<Pixel> out,
                 CpuContext& context);
template <AnyPixel Pixel>
void align_frame(InputView<Pixel> now, InputView<Pixel> earlier, View<Pixel> out,
                 CudaContext& context);

}  // namespace filterscope
