// Judges how much of what a NoiseTally found is noise, and how much is texture.
#pragma once

#include "kernels/noise_spectrum.hpp"
#include "kernels/noise_tally.hpp"

namespace filterscope {

// All are zero if there is nothing to judge by.
struct NoiseEstimate {
  NoiseSpectrum spectrum;
  // The sigma of the white noise that needs the same filtering. Coarse noise is uneven, and so
  // needs more than its spectrum says.
  float luma_strength = 0;
  float chroma_strength = 0;
  float plain = 0;  // The share of the picture that has little texture beside the noise.

  bool operator==(const NoiseEstimate&) const = default;
};

NoiseEstimate estimate_noise(const NoiseTally& picture);

// `change` is the tally of the difference from an aligned earlier frame. What is new in each frame
// is noise, even if one frame alone would leave that in doubt.
NoiseEstimate estimate_noise(const NoiseTally& picture, const NoiseTally& change);

// Moves `share` of the way from one to the other.
NoiseEstimate between(NoiseEstimate from, const NoiseEstimate& to, float share);

// What denoise() should assume.
NoiseSpectrum filter_strength(const NoiseEstimate& noise);

}  // namespace filterscope
