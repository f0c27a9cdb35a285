// Judges how much of what sample_noise() found is noise, and how much is texture.
#pragma once

#include "kernels/noise_histograms.hpp"
#include "kernels/noise_spectrum.hpp"

namespace filterscope {

// All are zero if there is nothing to judge by.
struct NoiseEstimate {
  NoiseSpectrum spectrum;
  // The sigma of the white noise that needs the same filtering. Coarse noise is uneven, and so
  // needs more than its spectrum says.
  float luma_strength = 0;
  float chroma_strength = 0;
  float plain = 0;     // The share of the picture that has little texture beside the noise.
  float quietest = 0;  // The sigma of fine luma detail in the quietest squares, be it noise or not.

  bool operator==(const NoiseEstimate&) const = default;
};

NoiseEstimate estimate_noise(const NoiseHistograms& picture);

// `change` was sampled from the difference from an aligned earlier frame. What is new in each frame
// is noise, even if one frame alone would leave that in doubt.
NoiseEstimate estimate_noise(const NoiseHistograms& picture, const NoiseHistograms& change);

// Whether the change is that of two unrelated pictures: about as strong as the picture's own
// detail, and far stronger than its noise.
bool is_cut(const NoiseHistograms& picture, const NoiseHistograms& change,
            const NoiseSpectrum& noise);

// Moves `share` of the way from one to the other.
NoiseEstimate between(NoiseEstimate from, const NoiseEstimate& to, float share);

// What denoise() should assume.
NoiseSpectrum filter_strength(const NoiseEstimate& noise);

}  // namespace filterscope
