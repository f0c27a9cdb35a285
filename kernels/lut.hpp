// A colour table: a curve for each of R, G and B, and then perhaps a cube of colours.
#pragma once

#include <memory>
#include <vector>

#include "filterscope/context.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

// A colour in levels, which may lie outside 0 to 255. It is as wide as a texel or a CPU's vector.
struct alignas(16) CubePoint {
  float r, g, b, unused;
};

// All that comes before the cube in one channel: the domains and any 1D table. It gives a place in
// the cube, from 0 to side - 1, or without a cube the level itself.
struct Curve {
  static constexpr int kDeepStride = 16;
  static constexpr int kDeepPoints = 65536 / kDeepStride + 1;

  FILTERSCOPE_HOST_DEVICE float operator()(std::uint8_t sample) const { return at_levels[sample]; }
  FILTERSCOPE_HOST_DEVICE float operator()(std::uint16_t sample) const {
    const float* const below = at_deep_samples + sample / kDeepStride;
    return below[0] + (below[1] - below[0]) * (sample % kDeepStride) * (1.0F / kDeepStride);
  }

  float at_levels[256];
  float at_deep_samples[kDeepPoints];  // At every kDeepStride-th.
};

struct Curves {
  Curve r, g, b;
};

struct DeviceTable;

struct ColourTable {
  Curves curves{};
  int side = 0;                   // 0 with no cube, or else at least 2.
  std::vector<CubePoint> points;  // Red varies fastest, and blue slowest.
  // The CUDA kernel makes this copy on its first call, so the rest must not change after that.
  std::shared_ptr<const DeviceTable> on_device;
};

// A place along one axis of the cube: `part` of the way from the point `below` to the next.
struct CubeCell {
  int below;
  float part;
};

FILTERSCOPE_HOST_DEVICE inline CubeCell cell_at(float place, int side) {
  const int below = place < static_cast<float>(side - 2) ? static_cast<int>(place) : side - 2;
  return {below, place - static_cast<float>(below)};
}

// For a table with no cube.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel curved_pixel(Pixel pixel, const Curves& curves) {
  return with_colour(pixel, curves.r(pixel.r) * Pixel::kLevel, curves.g(pixel.g) * Pixel::kLevel,
                     curves.b(pixel.b) * Pixel::kLevel);
}

// The cube is interpolated trilinearly. Alpha is kept.
template <AnyPixel Pixel>
void lut(InputView<Pixel> in, View<Pixel> out, const ColourTable& table, CpuContext& context);
template <AnyPixel Pixel>
void lut(InputView<Pixel> in, View<Pixel> out, ColourTable& table, CudaContext& context);

}  // namespace filterscope
