#include "filters/stages/ladder.hpp"

#include <array>

#include "filters/runtime/registry.hpp"
#include "filters/stages/nlm_settings.hpp"
#include "kernels/ladder.hpp"

namespace filterscope {
namespace {

template <typename Kernel>
class NlmVariant final : public Stage {
 public:
  void run(const StageCall& call) override {
    const NlmParams params = nlm_settings(call.config, {});
    call.queue.dispatch(
        [&](auto& context) { Kernel{}(call.in->view(), call.out->view(), params, context); });
  }
};

template <typename Kernel>
StageType variant(std::string_view name, std::string_view label, std::string_view summary,
                  Kernel /*kernel*/) {
  return {.name = name,
          .label = label,
          .summary = summary,
          .params = find_stage_type("nlm").params,
          .create = create_stage<NlmVariant<Kernel>>,
          .needs = [](const StageConfig&) { return StageNeeds{.eight_bits = true}; }};
}

StageConfig with_values(const StageType& type, const NlmParams& params) {
  StageConfig config(type);
  const auto set = [&](std::string_view key, double value) { config.set(key, value); };
  set("search", params.search);
  set("patch", params.patch);
  set("strength", params.strength);
  set("noise", params.noise);
  set("falloff", params.falloff);
  set("mix", params.mix);
  set("chroma", params.chroma);
  return config;
}

}  // namespace

std::vector<StageConfig> nlm_ladder(const StageConfig& nlm, const GivenValues& chosen) {
  static const std::array types{
      variant(
          "nlm-naive", "Naive",
          "A thread for each pixel compares every pair of patches, straight from global memory.",
          [](auto&&... arguments) { naive_nlm(arguments...); }),
      variant("nlm-tiled", "Shared tile",
              "A block first copies its pixels and their surroundings into shared memory, and "
              "compares the patches there.",
              [](auto&&... arguments) { tiled_nlm(arguments...); }),
      variant("nlm-shared", "Block-shared weights",
              "Each 8x8 block uses the weights of its middle pixel, which saves most of the work "
              "but leaves edges ragged.",
              [](auto&&... arguments) { shared_nlm(arguments...); }),
      StageType{"nlm-tuned", "Tuned",
                "Overlapping patches share their sums, so each difference is squared about once "
                "and the picture stays right.",
                nlm.type().params, nlm.type().create}};
  const NlmParams params = nlm_settings(nlm, chosen);
  std::vector<StageConfig> rungs;
  rungs.reserve(types.size());
  for (const StageType& type : types) rungs.push_back(with_values(type, params));
  return rungs;
}

StageConfig nlm_matches(const StageConfig& nlm, const GivenValues& chosen) {
  static const StageType type =
      variant("nlm-matches", "Matches",
              "Bright where non-local means finds many similar patches, and dark where it finds "
              "few and the noise stays.",
              [](auto&&... arguments) { map_matches(arguments...); });
  return with_values(type, nlm_settings(nlm, chosen));
}

}  // namespace filterscope
