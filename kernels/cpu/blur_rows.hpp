// What the two ways to blur on the CPU share. Both hold a row as four samples for each pixel.
#pragma once

#include <cstring>
#include <initializer_list>

#include "filterscope/view.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

// The samples in a row of an Image, with as much of its padding as makes whole cache lines.
inline int padded_samples(int width) {
  return round_up(4 * width, 64);
}

// Continues a row of `width` pixels for `radius` more on either side.
template <typename Sample>
void mirror_margins(Sample* row, int width, int radius) {
  for (int i = 1; i <= radius; ++i) {
    for (const int x : {-i, width - 1 + i}) {
      std::memcpy(row + 4 * x, row + 4 * mirror(x, width), 4 * sizeof(Sample));
    }
  }
}

// One pass of a box, at a cost that does not depend on its radius.
template <AnyPixel Pixel>
void box_blur(InputView<Pixel> in, View<Pixel> out, Alpha alpha, int radius);

}  // namespace filterscope
