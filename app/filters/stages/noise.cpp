#include "kernels/noise.hpp"

#include "filters/runtime/pipeline.hpp"

namespace filterscope {
namespace {

std::vector<Param> noise_params(const GivenValues& /*given*/) {
  return {
      {"sigma", "Sigma", Number{.max = 100, .initial = 15},
       "The noise's standard deviation, in levels."},
      {"seed", "Seed", Number{.max = 999'999'999, .whole = true, .logarithmic = true},
       "Chooses the pattern. One seed gives the same noise on the same frame of every run."},
  };
}

class NoiseStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const NoiseParams params{call.config.number("sigma"),
                             static_cast<std::uint32_t>(call.config.whole("seed")),
                             static_cast<std::uint32_t>(call.frame.time.index)};
    call.dispatch([&](auto in, auto out, auto& context) { noise(in, out, params, context); });
  }
};

}  // namespace

StageType noise_stage() {
  return {"noise", "Noise", "Adds Gaussian noise, to give a denoiser something to remove.",
          noise_params, create_stage<NoiseStage>};
}

}  // namespace filterscope
