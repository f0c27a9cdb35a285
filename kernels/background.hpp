// Changes all of a picture but the person. A null mask means no person, so all is background.
#pragma once

#include "kernels/region.hpp"

namespace filterscope {

FILTERSCOPE_HOST_DEVICE inline int cover_at(ConstMaskView mask, int x, int y) {
  return mask.data != nullptr ? mask(x, y) : 0;
}

// Reduces the picture to cells of `side` pixels, each with its mean colour. Alpha is how surely the
// cell and its surroundings are free of the person, so a blur of the cells takes none of their
// colour.
template <AnyPixel Pixel>
void gather_scene(View<const Pixel> in, ConstMaskView person, int side, DeepView cells,
                  CpuContext& context);
template <AnyPixel Pixel>
void gather_scene(View<const Pixel> in, ConstMaskView person, int side, DeepView cells,
                  CudaContext& context);

// Lays the person on the colours of such cells, smoothly enlarged. One cell gives a plain colour.
template <AnyPixel Pixel>
void lay_on_cells(InputView<Pixel> in, ConstMaskView person, ConstDeepView cells, int side,
                  View<Pixel> out, CpuContext& context);
template <AnyPixel Pixel>
void lay_on_cells(InputView<Pixel> in, ConstMaskView person, ConstDeepView cells, int side,
                  View<Pixel> out, CudaContext& context);

// Makes the scene transparent, and black, so that no file keeps it.
template <AnyPixel Pixel>
void clear_scene(InputView<Pixel> in, ConstMaskView person, View<Pixel> out, CpuContext& context);
template <AnyPixel Pixel>
void clear_scene(InputView<Pixel> in, ConstMaskView person, View<Pixel> out, CudaContext& context);

}  // namespace filterscope
