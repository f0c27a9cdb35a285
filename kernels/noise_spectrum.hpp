// How strong a picture's noise is, by channel, scale and level.
#pragma once

#include <algorithm>
#include <array>

#include "filterscope/view.hpp"

namespace filterscope {

// The noise at brightnesses spread evenly from black to white, as factors of its usual strength.
struct LevelGains {
  static constexpr int kCount = 6;
  float gains[kCount] = {1, 1, 1, 1, 1, 1};

  FILTERSCOPE_HOST_DEVICE static float position(float level) {
    return std::min(std::max(level, 0.0F), 255.0F) * ((kCount - 1) / 255.0F);
  }

  // A sum of triangles interpolates with no variable index, which would be slow in a GPU thread.
  FILTERSCOPE_HOST_DEVICE float at(float level) const {
    const float here = position(level);
    float gain = 0;
    for (int i = 0; i < kCount; ++i)
      gain += gains[i] * std::max(1 - std::max(here - i, i - here), 0.0F);
    return gain;
  }

  bool operator==(const LevelGains&) const = default;
};

struct NoiseSpectrum {
  // Octaves of frequency. The first is the detail from pixel to pixel.
  static constexpr int kBands = 4;
  // For each band, the standard deviation in levels of the white noise in R, G and B that would
  // look the same there. For such noise, all are equal.
  using Bands = std::array<float, kBands>;

  Bands luma{};
  Bands chroma{};
  LevelGains by_level;

  static NoiseSpectrum white(float sigma) {
    return {{sigma, sigma, sigma, sigma}, {sigma, sigma, sigma, sigma}};
  }

  NoiseSpectrum scaled(float luma_factor, float chroma_factor) const;

  // The standard deviation at a pixel, in R, G and B.
  float sigma() const;

  bool operator==(const NoiseSpectrum&) const = default;
};

// Of one channel's mean over a square of 1, 2 or 4 pixels a side.
float variance_of_mean(const NoiseSpectrum::Bands& bands, int side);

// The noise in coefficient (u, v) of an 8x8 DCT, once the picture has been halved `scale` times.
float at_frequency(const NoiseSpectrum::Bands& bands, int scale, int u, int v);

}  // namespace filterscope
