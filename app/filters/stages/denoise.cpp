#include "kernels/denoise.hpp"

#include <fmt/core.h>

#include "filters/runtime/pipeline.hpp"
#include "filters/stages/noise_follower.hpp"

namespace filterscope {
namespace {

std::vector<Param> denoise_params(const GivenValues& /*given*/) {
  constexpr bool kAdvanced = true;
  return {{"amount", "Amount", Number{.max = 8, .initial = 1, .logarithmic = true, .zero = "off"},
           "Scales the noise that is removed. Less keeps some grain, and more gives a smoother "
           "picture."},
          {"chroma", "Chroma", Number{.max = 8, .initial = 1, .logarithmic = true, .zero = "off"},
           "Scales it again for colour alone. Raise it if coloured blotches remain.", kAdvanced},
          {"sigma", "Sigma", Number{.max = 100, .logarithmic = true, .zero = "measured"},
           "The standard deviation of white noise, in levels, to assume in place of a measurement. "
           "For grey noise, give 1.7 times its own.",
           kAdvanced},
          {"history", "History",
           Number{.max = DenoiseParams::kMaxHistory,
                  .initial = 2,
                  .whole = true,
                  .unit = "frames",
                  .zero = "off"},
           "Follows the motion in this many earlier frames, and averages what they share with this "
           "one. A folder's images use none unless you give it.",
           kAdvanced},
          {"quality", "Quality", Choice{{"fast", "best"}, 1},
           "Best takes about twice as long, and is a little cleaner.", kAdvanced}};
}

class DenoiseStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const auto [noise, since_cut] = measure(call);
    call.report.noise = noise.spectrum;
    call.report.remark = fmt::format("noise {:.1f}", noise.spectrum.sigma());
    const float amount = call.config.number("amount");
    if (amount * (noise.luma_strength + noise.chroma_strength) == 0) return call.pass_through();

    // With less noise to explain their differences, the earlier frames count for less too.
    const float share_of_noise = std::min(amount, 1.0F);
    const DenoiseParams params{
        noise.spectrum.scaled(share_of_noise, share_of_noise),
        filter_strength(noise).scaled(amount, amount * call.config.number("chroma")),
        call.config.choice("quality") == "fast" ? DenoiseQuality::fast : DenoiseQuality::best};
    const bool uses_history = !call.frame.stands_alone() || call.config.given().contains("history");
    const std::span<const Image* const> used = since_cut.first(uses_history ? since_cut.size() : 0);
    call.dispatch([&](auto in, auto out, auto& context) {
      std::vector<decltype(in)> earlier;
      earlier.reserve(used.size());
      for (const Image* frame : used) earlier.push_back(frame->view_like(in));
      denoise(in, out, params, context, earlier);
    });
  }

 private:
  // The noise, and the earlier frames since the last cut.
  std::pair<NoiseEstimate, std::span<const Image* const>> measure(const StageCall& call) {
    const float sigma = call.config.number("sigma");
    if (sigma != 0) return {{NoiseSpectrum::white(sigma), sigma, sigma}, sampler_.since_cut(call)};
    const NoiseSample sample = sampler_.sample(call);
    return {follower_.estimate(call.frame, sample), sample.since_cut};
  }

  NoiseSampler sampler_;
  NoiseFollower follower_;
};

}  // namespace

StageType denoise_stage() {
  return {.name = "denoise",
          .label = "Denoise",
          .summary = "Measures the noise, and removes it by filtering similar patches together.",
          .params = denoise_params,
          .create = create_stage<DenoiseStage>,
          .needs = [](const StageConfig& config) {
            return StageNeeds{.earlier_frames = config.whole("history")};
          }};
}

}  // namespace filterscope
