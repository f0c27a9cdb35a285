// Takes pixels from one depth and colour space to another.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "filterscope/context.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

// A function on 0 to 1, as evenly spaced points with straight lines between them.
struct ToneCurve {
  static constexpr int kSteps = 4 * 255;  // So each level has a point of its own.

  template <typename Function>
  static ToneCurve of(const Function& function) {
    ToneCurve curve{};
    for (int i = 0; i <= kSteps; ++i)
      curve.points[i] = static_cast<float>(function(1.0 * i / kSteps));
    return curve;
  }

  FILTERSCOPE_HOST_DEVICE float operator()(float input) const {
    const float place = input * kSteps;
    const int below = std::min(static_cast<int>(place), kSteps - 1);
    return points[below] + (points[below + 1] - points[below]) * (place - below);
  }

  std::array<float, kSteps + 1> points;
};

using ColourMatrix = std::array<std::array<float, 3>, 3>;  // By rows.

// Light is linear here, and 1 is the white of a page: in HDR, 203 nits.
struct ColourTransform {
  // HDR's tones up to kKnee stay as they are, and those from there to kPeak, which is 1,000 nits,
  // are squeezed into the rest along a hyperbola.
  static constexpr float kKnee = 0.5F, kPeak = 4.93F;
  static constexpr float kBend = 1 / (1 - kKnee) - 1 / (kPeak - kKnee);

  std::array<ToneCurve, 3> to_light;
  ColourMatrix matrix;
  bool maps_tones = false;
  float inverse_peak = 1;  // Of the most light that the output can hold.
  // It takes the fourth root of a share of that light, which spends the points on the shadows.
  std::array<ToneCurve, 3> from_light;

  FILTERSCOPE_HOST_DEVICE static float tone_mapped(float light) {
    return kKnee + (light - kKnee) / (1 + kBend * (light - kKnee));
  }

  // Colours that the output lacks are clipped.
  template <AnyPixel To, AnyPixel From>
  FILTERSCOPE_HOST_DEVICE To applied(From pixel) const {
    constexpr float kUnit = 1.0F / From::kMax;
    const float r = to_light[0](pixel.r * kUnit);
    const float g = to_light[1](pixel.g * kUnit);
    const float b = to_light[2](pixel.b * kUnit);
    float light[3];
    for (int c = 0; c < 3; ++c) light[c] = matrix[c][0] * r + matrix[c][1] * g + matrix[c][2] * b;
    // All three channels are dimmed alike, which keeps the hue.
    const float most = std::max(light[0], std::max(light[1], light[2]));
    const float scale = maps_tones && most > kKnee ? tone_mapped(most) / most : inverse_peak;
    const auto encoded = [&](int c) {
      const float share = std::min(std::max(light[c] * scale, 0.0F), 1.0F);
      return To::kMax * from_light[c](sqrtf(sqrtf(share)));
    };
    return with_colour(at_depth<To>(pixel), encoded(0), encoded(1), encoded(2));
  }
};

// `transform` is on the host. Null changes only the depth.
template <AnyPixel From, AnyPixel To>
void convert_colours(View<const From> in, View<To> out, const ColourTransform* transform,
                     CpuContext& context);
template <AnyPixel From, AnyPixel To>
void convert_colours(View<const From> in, View<To> out, const ColourTransform* transform,
                     CudaContext& context);

// Deepens `edited`, which was made from an 8-bit copy of `original`. A pixel that the edit left
// alone keeps all its bits.
void merge_edit(ConstDeepView original, ConstImageView edited, DeepView out, CpuContext& context);
void merge_edit(ConstDeepView original, ConstImageView edited, DeepView out, CudaContext& context);

FILTERSCOPE_HOST_DEVICE inline Rgba16 merged_pixel(Rgba16 original, Rgba edited) {
  return at_depth<Rgba>(original) == edited ? original : at_depth<Rgba16>(edited);
}

}  // namespace filterscope
