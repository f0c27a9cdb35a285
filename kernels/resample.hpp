// Scales a part of a picture to fill another.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/region.hpp"

namespace filterscope {

// A rectangle, in shares of a picture's width and height.
struct Viewport {
  float left = 0, top = 0, width = 1, height = 1;

  bool operator==(const Viewport&) const = default;
};

// Filters with Catmull-Rom's cubic, widened where it reduces. Colours are weighted by their alpha.
template <AnyPixel Pixel>
void resample(InputView<Pixel> in, Viewport part, View<Pixel> out, CpuContext& context);
template <AnyPixel Pixel>
void resample(InputView<Pixel> in, Viewport part, View<Pixel> out, CudaContext& context);

// Takes the nearest element, which is quick, and keeps a mask's values as they are.
template <typename Element>
void resample_nearest(std::type_identity_t<View<const Element>> in, Viewport part,
                      View<Element> out, CpuContext& context);
template <typename Element>
void resample_nearest(std::type_identity_t<View<const Element>> in, Viewport part,
                      View<Element> out, CudaContext& context);

// Along one axis, from the output's pixels to the input's.
struct ResampleAxis {
  float start, scale;
  int size;  // Of the input.

  static ResampleAxis across(Size in, Viewport part, Size out) {
    return {part.left * in.width, part.width * in.width / out.width, in.width};
  }
  static ResampleAxis down(Size in, Viewport part, Size out) {
    return {part.top * in.height, part.height * in.height / out.height, in.height};
  }

  FILTERSCOPE_HOST_DEVICE float place(int i) const { return start + (i + 0.5F) * scale; }
  FILTERSCOPE_HOST_DEVICE int within(int i) const { return std::min(std::max(i, 0), size - 1); }
  FILTERSCOPE_HOST_DEVICE int nearest(int i) const { return within(static_cast<int>(place(i))); }

  // Output pixel i draws on taps() pixels from first(i) on. Their weights sum to about 1.
  FILTERSCOPE_HOST_DEVICE int taps() const {
    return 2 * static_cast<int>(ceilf(2 * fmaxf(scale, 1)));
  }
  FILTERSCOPE_HOST_DEVICE int first(int i) const {
    return static_cast<int>(floorf(place(i) + 0.5F)) - taps() / 2;
  }
  FILTERSCOPE_HOST_DEVICE float weight(int i, int source) const {
    const float narrowing = 1 / fmaxf(scale, 1), d = fabsf(source + 0.5F - place(i)) * narrowing;
    return narrowing * (d < 1   ? 1 + d * d * (1.5F * d - 2.5F)
                        : d < 2 ? 0.5F * (1 - d) * (2 - d) * (2 - d)
                                : 0);
  }
};

}  // namespace filterscope
