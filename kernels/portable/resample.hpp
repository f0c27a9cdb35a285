// Each output pixel reads its neighbours through the cache. The arithmetic bounds the speed.
#pragma once

#include "kernels/resample.hpp"
#include "kernels/vector4.hpp"

namespace filterscope {
namespace resampling {

// From the output's pixels to the input's.
struct Mapping {
  float left, top, across, down;

  Mapping(Size in, Viewport part, Size out)
      : left(part.left * in.width),
        top(part.top * in.height),
        across(part.width * in.width / out.width),
        down(part.height * in.height / out.height) {}
};

// The four pixels around a place on one axis, and their weights.
struct CubicTaps {
  int place[4];
  float weight[4];

  FILTERSCOPE_HOST_DEVICE CubicTaps(float at, int size) {
    const int second = static_cast<int>(at + 0.5F) - 1;
    const float t = at - 0.5F - second, s = 1 - t;
    for (int i = 0; i < 4; ++i) place[i] = std::min(std::max(second - 1 + i, 0), size - 1);
    weight[0] = -0.5F * t * s * s;
    weight[1] = 1 + t * t * (1.5F * t - 2.5F);
    weight[2] = 1 + s * s * (1.5F * s - 2.5F);
    weight[3] = -0.5F * s * t * t;
  }
};

}  // namespace resampling

template <AnyPixel Pixel>
void resample(InputView<Pixel> in, Viewport part, int most_samples, View<Pixel> out,
              ThisContext& context) {
  const resampling::Mapping map(in.size(), part, out.size());
  const int count = std::clamp(static_cast<int>(std::ceil(std::max(map.across, map.down) - 0.01F)),
                               1, most_samples);
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    // The colours are multiplied by alpha, and `a` is alpha itself.
    const auto weighted = [&](int column, int row) {
      Pixel pixel = in(column, row);
      const float alpha = pixel.a;
      pixel.a = 1;
      return to_vector(pixel) * alpha;
    };
    Vector4 sum;
    if (count == 1) {
      const resampling::CubicTaps across(map.left + (x + 0.5F) * map.across, in.width);
      const resampling::CubicTaps down(map.top + (y + 0.5F) * map.down, in.height);
      for (int j = 0; j < 4; ++j) {
        for (int i = 0; i < 4; ++i)
          sum += weighted(across.place[i], down.place[j]) * (across.weight[i] * down.weight[j]);
      }
    } else {
      const float step = 1.0F / count;
      for (int j = 0; j < count; ++j) {
        for (int i = 0; i < count; ++i) {
          sum += bilinear(in.size(), map.left + (x + (i + 0.5F) * step) * map.across,
                          map.top + (y + (j + 0.5F) * step) * map.down, weighted) *
                 (step * step);
        }
      }
    }
    Vector4 result = sum * (sum.a >= 0.5F ? 1 / sum.a : 0);
    result.a = sum.a;
    return to_pixel<Pixel>(result);
  });
}

template void resample(ConstImageView, Viewport, int, ImageView, ThisContext&);
template void resample(ConstDeepView, Viewport, int, DeepView, ThisContext&);

void resample(ConstMaskView in, Viewport part, MaskView out, ThisContext& context) {
  const resampling::Mapping map(in.size(), part, out.size());
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    return to_level(bilinear(in.size(), map.left + (x + 0.5F) * map.across,
                             map.top + (y + 0.5F) * map.down,
                             [&](int i, int j) { return 1.0F * in(i, j); }));
  });
}

}  // namespace filterscope
