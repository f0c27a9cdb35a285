// How the sum of a pixel's NLM weights becomes a colour.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/pixel_math.hpp"

namespace filterscope {

// A logarithmic scale: 0 if a pixel matches only itself, and 1 if its whole search square does.
FILTERSCOPE_HOST_DEVICE inline float match_share(float weight_sum, int search) {
  return logf(std::max(weight_sum, 1.0F)) / (2 * logf(2.0F * search + 1));
}

// From 0 to 1: midnight blue, purple, red, orange, pale yellow. The stops are 22 steps of CIE
// lightness apart, so the order survives in grey and for colour-blind eyes.
FILTERSCOPE_HOST_DEVICE inline Rgba match_colour(float share) {
  constexpr int kSteps = 4;
  constexpr float kStops[kSteps + 1][3] = {
      {14, 14, 60}, {108, 34, 124}, {208, 72, 90}, {250, 160, 56}, {250, 246, 180}};
  float colour[3] = {kStops[0][0], kStops[0][1], kStops[0][2]};
  for (int i = 0; i < kSteps; ++i) {
    const float along = std::clamp(share * kSteps - i, 0.0F, 1.0F);
    for (int c = 0; c < 3; ++c) colour[c] += along * (kStops[i + 1][c] - kStops[i][c]);
  }
  return {to_level(colour[0]), to_level(colour[1]), to_level(colour[2]), 255};
}

FILTERSCOPE_HOST_DEVICE inline Rgba match_pixel(float weight_sum, int search, Rgba own) {
  Rgba pixel = match_colour(match_share(weight_sum, search));
  pixel.a = own.a;
  return pixel;
}

}  // namespace filterscope
