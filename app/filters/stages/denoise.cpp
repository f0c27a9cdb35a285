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
    const NoiseEstimate noise = noise_in(call);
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
    const bool is_measured = call.config.number("sigma") == 0;
    const bool uses_history = !call.frame.stands_alone() || call.config.given().contains("history");
    call.dispatch([&](auto in, auto out, auto& context) {
      std::vector<decltype(in)> earlier;
      for (const Image* frame : is_measured ? follower_.since_cut(call) : call.earlier) {
        if (uses_history) earlier.push_back(frame->view_like(in));
      }
      denoise(in, out, params, context, earlier);
    });
  }

 private:
  NoiseEstimate noise_in(const StageCall& call) {
    const float sigma = call.config.number("sigma");
    if (sigma == 0) return follower_.estimate(call);
    return {NoiseSpectrum::white(sigma), sigma, sigma};
  }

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
