#include "core/pixel_format.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {
namespace {

ColourSpace srgb(bool has_video_gamma) {
  ColourSpace space{.to_xyz{{{0.436035F, 0.385117F, 0.143051F},
                             {0.222488F, 0.716905F, 0.060608F},
                             {0.013916F, 0.097076F, 0.713913F}}}};
  space.to_light.fill(ToneCurve::of([=](double value) {
    return has_video_gamma ? std::pow(value, ColourSpace::kVideoGamma) : srgb_to_light(value);
  }));
  return space;
}

// The inverse of `left` times `right`, by Cramer's rule.
ColourMatrix solve(const ColourMatrix& left, const ColourMatrix& right) {
  ColourMatrix result{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      ColourMatrix replaced = left;
      for (int i = 0; i < 3; ++i) replaced[i][row] = right[i][column];
      result[row][column] = static_cast<float>(determinant(replaced) / determinant(left));
    }
  }
  return result;
}

// The input for which a rising curve gives `light`.
double input_for(const ToneCurve& curve, double light) {
  const auto* const above = std::ranges::lower_bound(curve.points, light);
  if (above == curve.points.begin()) return 0;
  if (above == curve.points.end()) return 1;
  const double short_by = (*above - light) / (*above - above[-1]);
  return (static_cast<double>(above - curve.points.begin()) - short_by) / ToneCurve::kSteps;
}

ColourTransform transform_between(const ColourSpace& from, const ColourSpace& to) {
  const float peak = to.is_hdr ? to.to_light[0].points.back() : 1;
  ColourTransform transform{from.to_light, solve(to.to_xyz, from.to_xyz), from.is_hdr && !to.is_hdr,
                            1 / peak};
  for (int c = 0; c < 3; ++c) {
    transform.from_light[c] = ToneCurve::of(
        [&](double root) { return input_for(to.to_light[c], peak * std::pow(root, 4)); });
  }
  return transform;
}

}  // namespace

double srgb_to_light(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double light_to_srgb(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

double determinant(const ColourMatrix& matrix) {
  const auto& [top, middle, bottom] = matrix;
  double sum = 0;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    sum += top[i] * (1.0 * middle[j] * bottom[k] - 1.0 * middle[k] * bottom[j]);
  }
  return sum;
}

ColourTransform round_trip_of(const PixelFormat& format) {
  const ColourSpace space = format.colours ? *format.colours : srgb(false);
  return transform_between(space, space);
}

const ColourTransform* TransformCache::between(const PixelFormat& from, const PixelFormat& to) {
  if (from.has_colours_of(to)) return nullptr;
  if (!from.has_colours_of(from_) || !to.has_colours_of(to_)) {
    transform_ = std::make_unique<ColourTransform>(
        transform_between(from.colours ? *from.colours : srgb(to.colours->has_video_gamma),
                          to.colours ? *to.colours : srgb(from.colours->has_video_gamma)));
    from_ = from;
    to_ = to;
  }
  return transform_.get();
}

}  // namespace filterscope
