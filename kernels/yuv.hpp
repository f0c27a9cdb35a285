#pragma once

#include "filterscope/context.hpp"
#include "kernels/pixel_math.hpp"
#include "kernels/planes.hpp"

namespace filterscope {

// The colour matrix and range of a picture, as the factors that turn its samples into a pixel's.
struct YuvMatrix {
  float black, neutral, luma, red_v, green_u, green_v, blue_u;

  explicit YuvMatrix(const YuvPlanes& planes) {
    const float most = planes.bits > 8 ? Rgba16::kMax : Rgba::kMax;
    const auto unit = static_cast<float>(1 << (planes.bits + planes.shift - 8));
    const auto full = static_cast<float>(((1 << planes.bits) - 1) << planes.shift);
    const float chroma = 2 * most / (planes.full_range ? full : 224 * unit);
    const float kg = 1 - planes.kr - planes.kb;
    black = planes.full_range ? 0 : 16 * unit;
    neutral = 128 * unit;
    luma = most / (planes.full_range ? full : 219 * unit);
    red_v = chroma * (1 - planes.kr);
    blue_u = chroma * (1 - planes.kb);
    green_u = -blue_u * planes.kb / kg;
    green_v = -red_v * planes.kr / kg;
  }

  template <AnyPixel Pixel>
  FILTERSCOPE_HOST_DEVICE Pixel pixel(float y, float u, float v) const {
    y = (y - black) * luma;
    u -= neutral;
    v -= neutral;
    return with_colour(Pixel{0, 0, 0, Pixel::kMax}, y + red_v * v, y + green_u * u + green_v * v,
                       y + blue_u * u);
  }
};

// The two chroma samples on either side of a luma sample, along one axis.
struct ChromaBlend {
  int first, second;
  float share;  // Of the second.

  FILTERSCOPE_HOST_DEVICE ChromaBlend(int i, int luma_samples, ChromaAxis axis) {
    const int quarters = axis.halved ? 2 * i - (axis.centred ? 1 : 0) : 4 * i;
    const int last = axis.samples(luma_samples) - 1;
    first = quarters < 0 ? 0 : quarters / 4;
    second = quarters < 0 || first == last ? first : first + 1;
    share = static_cast<float>(quarters & 3) / 4;
  }
};

template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel yuv_pixel(const YuvPlanes& in, const YuvMatrix& matrix, int x,
                                        int y) {
  const ChromaBlend across(x, in.size.width, in.across);
  const ChromaBlend down(y, in.size.height, in.down);
  const auto blend = [](float a, float b, float share) { return a + (b - a) * share; };
  using Sample = typename Pixel::Sample;
  const auto sample = [&](const Component& c) {
    const auto along = [&](int row) {
      return blend(c.at<Sample>(across.first, row), c.at<Sample>(across.second, row), across.share);
    };
    return blend(along(down.first), along(down.second), down.share);
  };
  return matrix.pixel<Pixel>(in.y.at<Sample>(x, y), sample(in.u), sample(in.v));
}

// Converts to opaque RGBA, with chroma interpolated bilinearly. The planes are in the memory where
// the kernel runs, and of the depth of `out`. Only their samples need be aligned.
template <AnyPixel Pixel>
void yuv_to_rgba(const YuvPlanes& in, View<Pixel> out, CpuContext& context);
template <AnyPixel Pixel>
void yuv_to_rgba(const YuvPlanes& in, View<Pixel> out, CudaContext& context);

}  // namespace filterscope
