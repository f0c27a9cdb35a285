#include "kernels/noise_level.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace filterscope {
namespace {

using namespace noise_survey;
using Votes = std::span<const int, NoiseTally::kBins>;

// The variance that the middle of a bin stands for.
double variance_of(int bin) {
  const int bits = ((bin + kBinOfOne) << kBinShift) + (1 << (kBinShift - 1));
  return std::bit_cast<float>(bits) / double{Evidence::kGain * kDetails};
}

struct Group {
  float level = 0;
  float share = 0;  // Of the squares. Pure noise has about 0.8.

  // Noise is a floor on which many squares lie, while texture is spread over every level.
  float trust() const { return std::clamp((share - 0.15F) / 0.2F, 0.0F, 1.0F); }
};

// Starts among the quietest squares, and climbs to the middle of their group.
Group quietest(Votes votes, int flat) {
  constexpr int kQuietShare = 30;  // One in this many.
  constexpr double kReach = 0.4;   // Of the logarithm; pure noise spreads by about 0.3.
  constexpr int kSteps = 4;

  const int voters = std::reduce(votes.begin(), votes.end());
  if (voters <= flat) return {};  // A drawing, whose few details are no noise.
  int first = 0;
  for (int seen = votes[0]; seen * kQuietShare < voters; seen += votes[first]) ++first;

  double variance = variance_of(first);
  double total = 0;
  for (int step = 0; step < kSteps; ++step) {
    double sum = 0;
    total = 0;
    for (int bin = 0; bin < NoiseTally::kBins; ++bin) {
      if (votes[bin] == 0) continue;
      const double away = std::log(variance_of(bin) / variance) / kReach;
      const double weight = votes[bin] * std::exp(-away * away / 2);
      sum += weight * variance_of(bin);
      total += weight;
    }
    variance = sum / total;
  }
  return {static_cast<float>(std::sqrt(variance)), static_cast<float>(total / voters)};
}

// What `level` has over `floor` may be texture.
float believed(float level, float floor, float trust) {
  return std::min(level, std::lerp(floor, level, trust));
}

}  // namespace

NoiseSpectrum noise_spectrum(const NoiseTally& tally) {
  const auto brightness = [&](int scale) {
    return quietest(tally.scales[scale].brightness, tally.scales[scale].flat);
  };
  const auto colour = [&](int scale) {
    return quietest(tally.scales[scale].colour, tally.scales[scale].flat);
  };
  // A photograph has next to no detail in its colour from pixel to pixel, so that is surely noise.
  NoiseSpectrum spectrum;
  spectrum.colour[0] = colour(0).level;
  const Group fine = brightness(0);
  spectrum.brightness[0] = believed(fine.level, spectrum.colour[0], fine.trust());
  const Group middle = brightness(1);
  spectrum.plain = middle.share;
  const float trust = middle.trust();
  for (int scale = 1; scale < NoiseTally::kScales; ++scale) {
    spectrum.brightness[scale] = believed(brightness(scale).level, spectrum.brightness[0], trust);
    spectrum.colour[scale] = believed(colour(scale).level, spectrum.colour[0], trust);
  }
  return spectrum;
}

// Each scale has a quarter of the frequencies of the one before, and the last has all that remain.
float over_all_scales(const std::array<float, NoiseTally::kScales>& levels) {
  const auto [fine, middle, coarse] = levels;
  return std::sqrt((12 * fine * fine + 3 * middle * middle + coarse * coarse) / 16);
}

float noise_level(const NoiseSpectrum& spectrum) {
  const float colour = over_all_scales(spectrum.colour);
  return std::hypot(over_all_scales(spectrum.brightness), colour, colour) /
         std::numbers::sqrt3_v<float>;
}

float noise_level(const NoiseTally& tally) {
  return noise_level(noise_spectrum(tally));
}

}  // namespace filterscope
