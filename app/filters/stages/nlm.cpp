#include "kernels/nlm.hpp"

#include "filters/nlm_settings.hpp"

namespace filterscope {
namespace {

std::vector<Param> nlm_params(const GivenValues& /*given*/) {
  constexpr bool kAdvanced = true;
  return {
      {"strength", "Strength", Number{.min = 0.25, .max = 255, .initial = 12, .logarithmic = true},
       "How different two patches may be and still be averaged, in levels. Start near the noise's "
       "standard deviation."},
      {"search", "Search radius",
       Number{.min = 1, .max = NlmParams::kMaxSearch, .initial = 5, .whole = true, .unit = "px"},
       "How far to look for similar patches. The time grows with its square."},
      {"patch", "Patch radius",
       Number{.max = NlmParams::kMaxPatch, .initial = 2, .whole = true, .unit = "px"},
       "The size of the squares that are compared. Larger ones resist heavier noise."},
      {"chroma", "Chroma", Number{.min = 0.25, .max = 8, .initial = 1, .logarithmic = true},
       "Averages colour this many times more strongly than brightness, which removes coloured "
       "speckles and keeps detail.",
       kAdvanced},
      {"noise", "Noise", Number{.max = 100},
       "The noise's standard deviation, in levels. Differences that it explains cost no weight.",
       kAdvanced},
      {"falloff", "Falloff", Number{.max = 50}, "Prefers nearer pixels. At 0, distance is ignored.",
       kAdvanced},
      {"mix", "Mix", Number{.max = 1, .initial = 1},
       "Blends the input (0) with the denoised picture (1).", kAdvanced},
  };
}

class NlmStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const NlmParams params = nlm_settings(call.config, call.report.chosen);
    call.queue.dispatch(
        [&](auto& context) { nlm(call.in, call.out, call.alpha, params, context); });
  }
};

}  // namespace

StageType nlm_stage() {
  return {"nlm", "Non-local means",
          "Removes noise by averaging pixels whose surroundings look alike.", nlm_params,
          create_stage<NlmStage>};
}

}  // namespace filterscope
