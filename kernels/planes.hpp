// A picture as a decoder leaves it. Both host and device code include this file.
#pragma once

#include <cstddef>
#include <cstdint>

#include "filterscope/view.hpp"

namespace filterscope {

// `step` is one sample in a plane of its own, and more where components interleave, as in NV12 and
// YUYV. On the device, a picture is turned by swapping and negating the two strides.
struct Component {
  const std::uint8_t* data = nullptr;
  std::ptrdiff_t pitch = 0;  // Bytes from one row to the next.
  int step = 1;              // Bytes from one sample to the next.

  template <typename Sample = std::uint8_t>
  FILTERSCOPE_HOST_DEVICE const Sample& at(int x, int y) const {
    return *reinterpret_cast<const Sample*>(data + y * pitch + x * step);
  }
};

// How chroma samples lie along one axis.
struct ChromaAxis {
  bool halved = false;
  bool centred = false;  // If halved: between two luma samples, rather than on the first.

  FILTERSCOPE_HOST_DEVICE int samples(int luma_samples) const {
    return halved ? ceil_div(luma_samples, 2) : luma_samples;
  }
};

struct YuvPlanes {
  Size size;
  Memory memory = Memory::host;
  Component y, u, v;
  ChromaAxis across, down;
  float kr = 0.299F;  // The shares of red and blue in luma, which define the colour matrix.
  float kb = 0.114F;
  bool full_range = false;
  int bits = 8;   // More than 8 are held in 16, and convert to deep pixels.
  int shift = 0;  // Zero bits below each sample, as in P010.

  Size chroma_size() const { return {across.samples(size.width), down.samples(size.height)}; }
  int sample_bytes() const { return bits > 8 ? 2 : 1; }
};

// Always on the host. Rows need only the alignment of a pixel.
template <AnyPixel Pixel>
struct PixelPlane {
  View<const Pixel> pixels;
  Alpha alpha = Alpha::opaque;
};

using RgbaPlane = PixelPlane<Rgba>;
using DeepPlane = PixelPlane<Rgba16>;

}  // namespace filterscope
