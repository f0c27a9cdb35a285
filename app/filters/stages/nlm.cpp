#include "filterscope/nlm.hpp"

#include <fmt/ranges.h>

#include "filters/runtime/stage_host.hpp"
#include "filters/stages/nlm_auto.hpp"
#include "filters/stages/nlm_settings.hpp"
#include "filters/stages/noise_follower.hpp"
#include "kernels/match_frame.hpp"

namespace filterscope {
namespace {

std::vector<Param> nlm_params(const GivenValues& given) {
  constexpr bool kAdvanced = true;
  std::vector<Param> params{
      {"auto", "Auto", Switch{},
       "Measures the noise, and chooses each value that you have not set."},
      {"strength", "Strength", Number{.min = 0.25, .max = 255, .initial = 12, .logarithmic = true},
       "How different two patches may be and still be averaged, in levels. Start near the noise's "
       "standard deviation."},
      {"search", "Search radius",
       Number{.min = 1, .max = NlmParams::kMaxSearch, .initial = 5, .whole = true, .unit = "px"},
       "How far to look for similar patches. The time grows with its square."},
      {"patch", "Patch radius",
       Number{.max = NlmParams::kMaxPatch, .initial = 2, .whole = true, .unit = "px"},
       "The size of the squares that are compared. Larger ones resist heavier noise."},
      {"history", "History",
       Number{.max = NlmParams::kMaxHistory, .whole = true, .unit = "frames", .zero = "off"},
       "Also searches this many earlier frames, and follows their motion, which keeps more "
       "detail. Each adds the time of a search."},
      {"motion", "Motion", Number{.max = 50, .logarithmic = true, .zero = "off"},
       "Leaves out the parts of earlier frames that have changed by more than this many levels, "
       "and allows for changes of light. Start near a sixth of the noise."},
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
  const auto is_set = [&](std::string_view key) {
    const Param& param = find_param(params, key);
    return param.value_in(given) != param.initial();
  };
  for (Param& param : params) {
    param.automatic =
        is_set("auto") && param.key != "auto" && param.key != "history" && param.key != "mix";
    param.idle = param.key == "motion" && !is_set("history");
  }
  return params;
}

class NlmStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const int history = call.config.whole("history");
    std::span<const Image* const> since_cut;
    std::vector<std::string> remarks;
    if (call.config.is_on("auto")) {
      const NoiseSample sample = sampler_.sample(call);
      const NoiseEstimate noise = follower_.estimate(call.frame, sample);
      since_cut = sample.since_cut;
      call.report.chosen =
          choose_nlm_values(call.config, noise, static_cast<int>(since_cut.size()));
      remarks.push_back(fmt::format("noise {:.1f}", noise.spectrum.sigma()));
    } else {
      since_cut = sampler_.since_cut(call);
    }
    const int count = static_cast<int>(since_cut.size());
    if (count < history) remarks.push_back(fmt::format("{} of {} earlier frames", count, history));
    call.report.remark = fmt::to_string(fmt::join(remarks, ", "));

    const float motion = nlm_number(call.config, call.report.chosen, "motion");
    const NlmParams params = nlm_settings(call.config, call.report.chosen);
    if (motion > 0) match_earlier_frames(call, since_cut, motion);
    call.dispatch([&](auto in, auto out, auto& context) {
      std::vector<decltype(in)> earlier;
      earlier.reserve(count);
      for (int i = 0; i < count; ++i)
        earlier.push_back((motion > 0 ? *matched_[i] : *since_cut[i]).view_like(in));
      nlm(in, out, call.alpha, params, context, earlier);
    });
  }

 private:
  void match_earlier_frames(const StageCall& call, std::span<const Image* const> earlier,
                            float motion) {
    for (std::size_t i = 0; i < earlier.size(); ++i) {
      Image& matched = keep_spare(matched_.at(i), call.backend, call.in->size(), call.in->format());
      call.queue.dispatch(*call.in, matched, [&](auto in, auto out, auto& context) {
        match_frame(in, earlier[i]->view_like(in), motion, out, context);
      });
    }
  }

  NoiseSampler sampler_;
  NoiseFollower follower_;
  std::array<std::shared_ptr<Image>, NlmParams::kMaxHistory> matched_;
};

}  // namespace

StageType nlm_stage() {
  return {.name = "nlm",
          .label = "Non-local means",
          .summary = "Removes noise by averaging pixels whose surroundings look alike.",
          .params = nlm_params,
          .create = create_stage<NlmStage>,
          .needs = [](const StageConfig& config) {
            return StageNeeds{.earlier_frames = config.whole("history")};
          }};
}

}  // namespace filterscope
