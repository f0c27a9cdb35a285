#include "filters/stages/nlm_auto.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {
namespace {

double square(double value) {
  return value * value;
}

// Few enough digits to read and type, and steps too small to see.
double rounded(double value) {
  const double steps = value < 10 ? 100 : 10;
  return std::round(value * steps) / steps;
}

}  // namespace

// The constants are fitted for PSNR, on photographs and clips under several kinds of noise.
GivenValues choose_nlm_values(const StageConfig& config, const NoiseEstimate& noise, int earlier) {
  constexpr double kFaint = 0.01;  // Levels. It keeps a clean picture from dividing by zero.
  const NoiseSpectrum& spectrum = noise.spectrum;
  const auto variance_at = [&](int band) {
    return (square(spectrum.luma[band]) + 2 * square(spectrum.chroma[band])) / 3;
  };
  const double sigma = spectrum.sigma() + kFaint;
  // These two run from 0 to 1. Blotchy or colourless noise gives a patch fewer independent samples,
  // so that distances scatter more, and the weights must forgive more.
  const double blotchy = square(std::max(1 - variance_at(0) / square(sigma), 0.0));
  const double coloured = std::min(std::sqrt(variance_of_mean(spectrum.chroma, 1) /
                                             (variance_of_mean(spectrum.luma, 1) + kFaint)),
                                   1.0);
  const double plain = noise.plain - 0.35;  // Above 0, there is less texture to lose than usual.
  const double faintness = 25 / std::max(sigma, 10.0);

  // A step in a radius would show as a flicker, so they stay, and the falloff sets the reach.
  const auto radius = [&](std::string_view key, int usual) {
    return config.chooses(config.param(key)) ? usual : config.whole(key);
  };
  const int search = radius("search", 7);
  const int patch = radius("patch", 2);

  const double allowance = sigma * (0.87 + 0.25 * blotchy) * std::exp(0.35 * plain) *
                           std::pow(faintness, 0.08) * (1 - 0.16 * earlier / (earlier + 2));
  const double strength = sigma * (0.6 + 0.85 * blotchy + 0.27 * (1 - coloured)) *
                          std::pow(faintness, 0.29) * std::pow(5.0 / (2 * patch + 1), 0.3) /
                          (1 + 0.25 * earlier);
  // The same spot in an earlier frame is a better match than a far one, above all in a texture.
  const double nearer = 1 + 3.5 * earlier * std::min(std::exp(-3 * plain), 2.0);
  const double square_reach = 1.3 * sigma * (1 + 20 * blotchy) * std::exp(1.5 * plain) / nearer;

  GivenValues chosen;
  const auto choose = [&](const char* key, double value) {
    const Param& param = config.param(key);
    if (config.chooses(param)) chosen.emplace(key, param.conform(rounded(value)));
  };
  choose("search", search);
  choose("patch", patch);
  choose("noise", allowance);
  choose("strength", std::max(strength, allowance / 1.48));  // Less would need a slower kernel.
  choose("falloff", square(2 * search + 1) / square_reach);
  choose("chroma", 1.4 + 0.9 * coloured + 0.5 * blotchy);
  choose("motion", 0.3 + 0.13 * std::sqrt(variance_at(NoiseSpectrum::kBands - 1)));
  return chosen;
}

}  // namespace filterscope
