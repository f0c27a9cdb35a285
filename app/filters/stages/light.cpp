#include <fmt/core.h>

#include <cmath>

#include "filters/runtime/pipeline.hpp"
#include "filters/runtime/timed_state.hpp"
#include "filters/stages/light_meter.hpp"

namespace filterscope {
namespace {

std::vector<Param> light_params(const GivenValues& /*given*/) {
  return {{"auto", "Auto", Switch{true},
           "Mends a dark, orange or blue picture, judging by the face if there is one. The other "
           "values add to that."},
          {"exposure", "Exposure", Number{.min = -4, .max = 4, .unit = "stops"},
           "Each stop doubles the light."},
          {"contrast", "Contrast", Number{.max = 2, .initial = 1},
           "Multiplies each level's distance from the middle."},
          {"saturation", "Saturation", Number{.max = 2, .initial = 1},
           "0 gives grey, and 1 leaves the colours as they are."},
          {"temperature", "Temperature", Number{.min = -1, .max = 1},
           "Above 0 is warmer. 1 multiplies the ratio of red light to blue by e."}};
}

// Red and blue change as they do between a warm lamp and a cold one, and the luminance stays.
std::array<float, 3> gains_for(float warmth) {
  const LightSample gains{std::exp(0.37F * warmth), 1, std::exp(-0.63F * warmth)};
  return {gains.r / gains.luminance(), gains.g / gains.luminance(), gains.b / gains.luminance()};
}

// The stage is a colour transform from the picture's space to itself, with its curves and its
// matrix bent.
ColourTransform graded(ColourTransform transform, const LightCorrection& correction,
                       const StageConfig& config) {
  // An automatic gain gives way towards the highlights, so that they reach white and are not
  // clipped.
  const float gain = std::exp2(correction.stops);
  const float highlight = std::max(correction.highlight, 1e-3F);
  const float shoulder =
      gain > 1 ? std::max(gain * transform.inverse_peak - 1 / highlight, 0.0F) : 0;
  const std::array<float, 3> automatic = gains_for(correction.warmth);
  const std::array<float, 3> given = gains_for(config.number("temperature"));
  const float exposure = std::exp2(config.number("exposure"));
  const float contrast = config.number("contrast"), saturation = config.number("saturation");
  constexpr std::array kLuminance{0.2126F, 0.7152F, 0.0722F};
  for (int c = 0; c < 3; ++c) {
    for (float& light : transform.to_light[c].points) {
      light *= automatic[c];
      light *= exposure * given[c] * gain / (1 + shoulder * light);
      // On sRGB's levels, so that it looks alike in every colour space.
      if (contrast != 1)
        light = static_cast<float>(
            srgb_to_light(std::max(std::lerp(0.5, light_to_srgb(light), contrast), 0.0)));
    }
    for (int from = 0; from < 3; ++from)
      transform.matrix[c][from] = std::lerp(kLuminance[from], c == from ? 1.0F : 0.0F, saturation);
  }
  return transform;
}

class LightStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const StageConfig& config = call.config;
    if (format_ != call.in->format())
      round_trip_ = round_trip_of(format_.emplace(call.in->format()));
    LightCorrection correction;
    if (config.is_on("auto")) {
      const LightCorrection measured = judge_light(sampler_.sample(call, round_trip_.to_light));
      const auto step = steady_.begin(call.frame);
      correction = step.state.update(measured, step.seconds);
      call.report.remark =
          fmt::format("{:+.1f} stops, temperature {:+.2f}", correction.stops, correction.warmth);
    }
    const bool is_neutral = correction.stops == 0 && correction.warmth == 0 &&
                            config.number("exposure") == 0 && config.number("temperature") == 0 &&
                            config.number("contrast") == 1 && config.number("saturation") == 1;
    if (is_neutral) return call.pass_through();
    const ColourTransform transform = graded(round_trip_, correction, config);
    call.dispatch(
        [&](auto in, auto out, auto& context) { convert_colours(in, out, &transform, context); });
  }

 private:
  std::optional<PixelFormat> format_;
  ColourTransform round_trip_{};  // Of that format.
  LightSampler sampler_;
  TimedState<SteadyCorrection> steady_;
};

}  // namespace

StageType light_stage() {
  return {"light", "Light", "Sets the exposure and the colour, by itself or by hand.", light_params,
          create_stage<LightStage>};
}

}  // namespace filterscope
