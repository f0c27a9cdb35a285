// Texture only ever adds energy, so the quietest squares bound the noise in each band. The
// constants are fitted for the mean PSNR, with a penalty for each clean picture under 43.5 dB.
// docs/denoising.md names the pictures, and bench/denoise shows what a change does.
#include "kernels/noise_estimate.hpp"

#include <cmath>
#include <numeric>

namespace filterscope {
namespace {

using Bands = NoiseSpectrum::Bands;

// A share of the squares, and how many standard deviations above the mean it ends.
struct Quantile {
  float share, deviations;
};
constexpr Quantile kQuiet{0.1F, -1.2816F}, kFairlyQuiet{0.2F, -0.8416F}, kUsual{0.6F, 0.2533F};
constexpr int kFewestVotes = 9;

int total(const EnergyHistogram& votes) {
  return std::reduce(std::begin(votes.counts), std::end(votes.counts));
}

// The sigma of the pure noise that would put this quantile where it is, if a vote is the mean
// square of so many coefficients.
float sigma_at(const EnergyHistogram& votes, int coefficients, Quantile quantile) {
  const int voters = total(votes);
  if (voters < kFewestVotes) return 0;
  float rest = quantile.share * voters;
  int bin = 0;
  while (rest >= votes.counts[bin]) rest -= votes.counts[bin++];
  if (bin == 0) return 0;
  const float energy = std::lerp(EnergyHistogram::start_of(bin), EnergyHistogram::start_of(bin + 1),
                                 rest / votes.counts[bin]);
  // Wilson and Hilferty's approximation of the chi-squared distribution.
  const float spread = 2.0F / (9 * coefficients);
  return std::sqrt(energy / std::pow(1 - spread + quantile.deviations * std::sqrt(spread), 3.0F));
}

int ring_of(int band) {
  return band == 0 ? NoiseHistograms::kOuterRing : NoiseHistograms::kMiddleRing;
}

// Half a level on both keeps the ratio of two faint things near 1.
float ratio(float a, float b) {
  return (a + 0.5F) / (b + 0.5F);
}

// 0 at `from`, and 1 at `to`.
float ramp(float value, float from, float to) {
  return std::clamp((value - from) / (to - from), 0.0F, 1.0F);
}

struct Evidence {
  Bands luma, chroma;  // In the quiet squares.
  // The usual square over the quiet ones: 1 for pure noise, which is the same everywhere.
  Bands luma_spread, chroma_spread;
  float unrelated_chroma;

  explicit Evidence(const NoiseHistograms& histograms)
      : unrelated_chroma(
            sigma_at(histograms.unrelated_chroma, 2 * (NoiseHistograms::kMiddleRing - 1), kQuiet)) {
    for (int band = 0; band < NoiseSpectrum::kBands; ++band) {
      const EnergyHistogram &lumas = histograms.all.luma[band],
                            &chromas = histograms.all.chroma[band];
      luma[band] = sigma_at(lumas, ring_of(band), kQuiet);
      chroma[band] = sigma_at(chromas, 2 * ring_of(band), band == 0 ? kFairlyQuiet : kQuiet);
      luma_spread[band] = ratio(sigma_at(lumas, ring_of(band), kUsual), luma[band]);
      chroma_spread[band] = ratio(sigma_at(chromas, 2 * ring_of(band), kUsual), chroma[band]);
    }
  }
};

// Few photographs have detail in their chroma from pixel to pixel. Those that do have it unevenly,
// and have more of it in the next band.
float white_chroma(const Evidence& found) {
  return found.chroma[0] * std::max(ramp(found.chroma_spread[0], 1.7F, 1.35F),
                                    ramp(ratio(found.chroma[1], found.chroma[0]), 1.4F, 1.15F));
}

// Luma has at least as much. What it has over that is noise if it is even, and its spectrum flat.
float white_luma(const Evidence& found) {
  const float trust = std::min(ramp(found.luma_spread[0], 1.35F, 1.15F),
                               ramp(ratio(found.luma[1], found.luma[0]), 1.7F, 1.4F));
  return std::lerp(std::min(found.luma[0], white_chroma(found)), found.luma[0], trust);
}

// The strength for the noise that demosaicing and compression leave: the lesser of two bounds.
float coarse_strength(const Evidence& found) {
  using std::pow;
  // A camera's noise has blotches of colour that owe nothing to the luma, and it is even.
  const float by_colour = 354 * pow(ratio(found.unrelated_chroma, found.chroma[3]), 2.82F) *
                          pow(ratio(found.unrelated_chroma, found.luma[3]), 0.81F) *
                          pow(found.luma_spread[1], -2.09F) * pow(found.chroma_spread[3], 0.51F) *
                          pow(found.luma[3] + 0.5F, -0.52F);
  // It is near the energy of band 2, and higher if that is still rising.
  const float by_energy =
      0.46F * pow(found.luma[2] + 0.5F, 1.1F) * pow(ratio(found.luma[2], found.luma[1]), 1.53F) *
      pow(ratio(found.unrelated_chroma, found.chroma[2]), 0.43F) * pow(found.luma_spread[2], -0.7F);
  return found.luma[3] > 0 ? std::min(by_colour, by_energy) : 0;
}

// The same for a grey picture, in which only the evenness and the levelling off can tell.
float grey_coarse_strength(const Evidence& found) {
  using std::pow;
  const float usual_chroma = found.chroma_spread[3] * (found.chroma[3] + 0.5F);
  const float trust = 5.8F * pow(ratio(found.luma[3], found.luma[2]), -1.28F) *
                      pow(found.luma_spread[1], -3.11F) * pow(found.luma_spread[0], -2.89F);
  return found.luma[3] > 0 ? ramp(usual_chroma, 3.5F, 1.5F) * std::min(trust, 1.0F) * found.luma[2]
                           : 0;
}

// A gain counts as far as most of the fine bands agree on it, since texture raises only some.
LevelGains gains_by_level(const NoiseHistograms& histograms) {
  constexpr float kDoubt = 20;        // Votes. With so few, a gain counts for half.
  constexpr float kDeadZone = 0.06F;  // Of its logarithm.
  LevelGains result;
  for (int level = 0; level < LevelGains::kCount; ++level) {
    const auto& own = histograms.by_level[level];
    const int voters = total(own.luma[0]);
    if (voters < kFewestVotes) continue;
    const auto log_gain = [&](const EnergyHistogram& here, const EnergyHistogram& all,
                              int coefficients) {
      return std::log(ratio(sigma_at(here, coefficients, kFairlyQuiet),
                            sigma_at(all, coefficients, kFairlyQuiet)));
    };
    std::array opinions{log_gain(own.luma[0], histograms.all.luma[0], ring_of(0)),
                        log_gain(own.luma[1], histograms.all.luma[1], ring_of(1)),
                        log_gain(own.chroma[0], histograms.all.chroma[0], 2 * ring_of(0)),
                        log_gain(own.chroma[1], histograms.all.chroma[1], 2 * ring_of(1)), 0.0F};
    std::ranges::sort(opinions);
    const float median = opinions[2] * voters / (voters + kDoubt);
    const float beyond_chance = median - std::clamp(median, -kDeadZone, kDeadZone);
    result.gains[level] = std::clamp(std::exp(1.4F * beyond_chance), 0.5F, 2.0F);
  }
  return result;
}

float plain_share(const EnergyHistogram& votes, float quiet_sigma) {
  int plain = 0;
  for (int bin = 0; bin < EnergyHistogram::kBins; ++bin) {
    if (EnergyHistogram::start_of(bin) < 2 * quiet_sigma * quiet_sigma) plain += votes.counts[bin];
  }
  return 1.0F * plain / std::max(total(votes), 1);
}

float smooth_max(float a, float b) {
  return std::pow(std::pow(a, 8.0F) + std::pow(b, 8.0F), 0.125F);
}

// `confirmed` is noise that is known to be there, if the picture has as much.
NoiseEstimate estimate(const NoiseHistograms& histograms, const NoiseSpectrum& confirmed) {
  constexpr float kWhite = 0.96F;  // The quiet squares still have some texture.
  constexpr float kChromaOverLuma = 1.5F;
  constexpr Bands kCoarseShape{0.15F, 0.45F, 0.8F, 1};
  const int voters = total(histograms.all.luma[0]);
  if (voters <= histograms.drawn || 8 * voters <= histograms.flat) return {};  // A drawing.

  const Evidence found(histograms);
  const float luma = white_luma(found), chroma = white_chroma(found);
  const float coarse = std::max({coarse_strength(found), grey_coarse_strength(found),
                                 0.85F * std::min(confirmed.luma[2], found.luma[2])});
  NoiseEstimate result{.spectrum{.by_level = gains_by_level(histograms)},
                       .luma_strength = smooth_max(kWhite * luma, coarse),
                       .chroma_strength = smooth_max(kWhite * chroma, kChromaOverLuma * coarse),
                       .plain = plain_share(histograms.all.luma[2], found.luma[2]),
                       .quietest = found.luma[1]};
  for (int band = 0; band < NoiseSpectrum::kBands; ++band) {
    const auto believed = [&](float white, float strength, float sure, float measured) {
      const float likely = std::lerp(white, std::max(strength, white), kCoarseShape[band]);
      return std::min(std::max(likely, sure), measured);
    };
    result.spectrum.luma[band] = believed(luma, coarse, confirmed.luma[band], found.luma[band]);
    result.spectrum.chroma[band] =
        believed(chroma, kChromaOverLuma * coarse, confirmed.chroma[band], found.chroma[band]);
  }
  return result;
}

}  // namespace

NoiseEstimate estimate_noise(const NoiseHistograms& picture) {
  return estimate(picture, {});
}

NoiseEstimate estimate_noise(const NoiseHistograms& picture, const NoiseHistograms& change) {
  const Evidence fresh(change);
  // Texture that is aligned to half a pixel changes too, but by a small part of itself. Texture
  // that could not be aligned is uneven, and grows from band to band.
  const float whole = sigma_at(picture.all.luma[2], ring_of(2), kQuiet);
  const float trust = std::min({ramp(ratio(fresh.luma[2], whole), 0.45F, 0.7F),
                                ramp(fresh.luma_spread[2], 1.5F, 1.25F),
                                ramp(ratio(fresh.luma[3], fresh.luma[2]), 1.7F, 1.4F)});
  return estimate(picture, NoiseSpectrum{fresh.luma, fresh.chroma}.scaled(trust, trust));
}

bool is_cut(const NoiseHistograms& picture, const NoiseHistograms& change,
            const NoiseSpectrum& noise) {
  constexpr Quantile kBusy{0.8F, 0.8416F};
  const float changed = sigma_at(change.all.luma[2], ring_of(2), kBusy);
  return changed > 0.7F * sigma_at(picture.all.luma[2], ring_of(2), kBusy) &&
         changed > 2 * noise.luma[2];
}

NoiseEstimate between(NoiseEstimate from, const NoiseEstimate& to, float share) {
  const auto move = [&](float& value, float target) { value = std::lerp(value, target, share); };
  for (int band = 0; band < NoiseSpectrum::kBands; ++band) {
    move(from.spectrum.luma[band], to.spectrum.luma[band]);
    move(from.spectrum.chroma[band], to.spectrum.chroma[band]);
  }
  for (int level = 0; level < LevelGains::kCount; ++level)
    move(from.spectrum.by_level.gains[level], to.spectrum.by_level.gains[level]);
  move(from.luma_strength, to.luma_strength);
  move(from.chroma_strength, to.chroma_strength);
  move(from.plain, to.plain);
  move(from.quietest, to.quietest);
  return from;
}

// It follows the spectrum only faintly. A filter that follows it in full leaves fine specks.
NoiseSpectrum filter_strength(const NoiseEstimate& noise) {
  const auto tilted = [](Bands bands, float strength) {
    const float pivot = bands[2];
    for (float& band : bands) band = strength * std::pow(ratio(band, pivot), 0.25F);
    return bands;
  };
  return {tilted(noise.spectrum.luma, noise.luma_strength),
          tilted(noise.spectrum.chroma, noise.chroma_strength), noise.spectrum.by_level};
}

}  // namespace filterscope
