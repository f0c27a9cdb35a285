#include "filters/stages/nlm_auto.hpp"

#include <algorithm>
#include <cmath>

#include "filters/runtime/stage_host.hpp"

namespace filterscope {
namespace {

NoiseSpectrum steadied(NoiseSpectrum before, const NoiseSpectrum& now) {
  constexpr float kRate = 0.1F;
  const float was = noise_level(before);
  const float is = noise_level(now);
  // A key frame may well double the noise of a compressed clip. More than that is another scene.
  if (std::max(was, is) > 2 * std::min(was, is) + 2) return now;
  for (int scale = 0; scale < NoiseTally::kScales; ++scale) {
    before.brightness[scale] = std::lerp(before.brightness[scale], now.brightness[scale], kRate);
    before.colour[scale] = std::lerp(before.colour[scale], now.colour[scale], kRate);
  }
  before.plain = std::lerp(before.plain, now.plain, kRate);
  return before;
}

double square(double value) {
  return value * value;
}

// Few enough digits to read and type, and steps too small to see.
double rounded(double value) {
  const double steps = value < 10 ? 100 : 10;
  return std::round(value * steps) / steps;
}

}  // namespace

NoiseSpectrum NoiseFollower::see(const StageCall& call) {
  if (!tally_) tally_.emplace(call.backend, Size{1, 1});
  const Image* measured = call.in;
  if (call.in->format().is_deep()) {
    measured = &keep_spare(narrowed_, call.backend, call.in->size(), {});
    call.queue.dispatch([&](auto& context) {
      convert_colours(call.in->view<Rgba16>(), narrowed_->view(), nullptr, context);
    });
  }
  call.queue.dispatch(
      [&](auto& context) { tally_noise(measured->view(), tally_->view().data, context); });
  const NoiseSpectrum now = noise_spectrum(tally_->fetch(call.queue));

  const Continuity::Step step = continuity_.see(call.frame);
  if (step != Continuity::Step::same) {
    measured_ = now;
    steadied_ = step == Continuity::Step::discontinuity ? now : steadied(last_, now);
  }
  // If the same frame measures differently, an earlier stage was changed, which must show at once.
  last_ = now == measured_ ? steadied_ : now;
  return last_;
}

// The constants are fitted for PSNR, on photographs and clips under several kinds of noise.
GivenValues choose_nlm_values(const StageConfig& config, const NoiseSpectrum& noise, int earlier) {
  constexpr double kFaint = 0.01;  // Levels. It keeps a clean picture from dividing by zero.
  const auto variance_at = [&](int scale) {
    return (square(noise.brightness[scale]) + 2 * square(noise.colour[scale])) / 3;
  };
  const double sigma = noise_level(noise) + kFaint;
  // These two run from 0 to 1. Blotchy or colourless noise gives a patch fewer independent samples,
  // so that distances scatter more, and the weights must forgive more.
  const double blotchy = square(std::max(1 - variance_at(0) / square(sigma), 0.0));
  const double coloured =
      std::min(over_all_scales(noise.colour) / (over_all_scales(noise.brightness) + kFaint), 1.0);
  const double plain = noise.plain - 0.6;  // Above 0, there is less texture to lose than usual.
  const double light = 25 / std::max(sigma, 10.0);

  // A step in a radius would show as a flicker, so they stay, and the falloff sets the reach.
  const auto radius = [&](std::string_view key, int usual) {
    return config.chooses(config.param(key)) ? usual : config.whole(key);
  };
  const int search = radius("search", 7);
  const int patch = radius("patch", 2);

  const double allowance = sigma * (0.87 + 0.5 * blotchy) * std::exp(0.4 * plain) *
                           std::pow(light, 0.08) * (1 + 0.01 * earlier);
  const double strength = sigma * (0.6 + 0.45 * blotchy + 0.27 * (1 - coloured)) *
                          std::pow(light, 0.29) * std::pow(5.0 / (2 * patch + 1), 0.3);
  // The same spot in an earlier frame is a better match than a far one, above all in a texture.
  const double nearer = 1 + 0.6 * earlier * std::min(std::exp(-5 * plain), 2.0);
  const double square_reach = 1.3 * sigma * (1 + 9 * blotchy) * std::exp(1.5 * plain) / nearer;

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
  choose("chroma", 1.4 + 0.9 * coloured);
  choose("motion", 0.3 + 0.13 * std::sqrt(variance_at(NoiseTally::kScales - 1)));
  return chosen;
}

}  // namespace filterscope
