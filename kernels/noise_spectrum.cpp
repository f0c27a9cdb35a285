#include "kernels/noise_spectrum.hpp"

#include <cmath>

namespace filterscope {

NoiseSpectrum NoiseSpectrum::scaled(float luma_factor, float chroma_factor) const {
  NoiseSpectrum result = *this;
  for (float& band : result.luma) band *= luma_factor;
  for (float& band : result.chroma) band *= chroma_factor;
  return result;
}

float NoiseSpectrum::sigma() const {
  return std::sqrt((variance_of_mean(luma, 1) + 2 * variance_of_mean(chroma, 1)) / 3);
}

float variance_of_mean(const NoiseSpectrum::Bands& bands, int side) {
  // Each band's share of the white noise that such a mean lets through.
  constexpr NoiseSpectrum::Bands kShares[]{
      {0.66F, 0.23F, 0.08F, 0.03F}, {0.28F, 0.4F, 0.21F, 0.11F}, {0.12F, 0.18F, 0.36F, 0.34F}};
  float variance = 0;
  for (int i = 0; i < NoiseSpectrum::kBands; ++i)
    variance += kShares[side / 2][i] * bands[i] * bands[i];
  return variance / static_cast<float>(side * side);
}

float at_frequency(const NoiseSpectrum::Bands& bands, int scale, int u, int v) {
  constexpr float kFirstBand = 7;  // The distance of its middle from coefficient (0, 0).
  const float radius = std::max(std::hypot(1.0F * u, 1.0F * v), 0.5F);
  const float band =
      std::clamp(std::log2(kFirstBand / radius) + scale, 0.0F, NoiseSpectrum::kBands - 1.0F);
  const int finer = std::min(static_cast<int>(band), NoiseSpectrum::kBands - 2);
  return std::lerp(bands[finer], bands[finer + 1], band - finer) / static_cast<float>(1 << scale);
}

}  // namespace filterscope
