#include "filters/runner.hpp"

#include <algorithm>
#include <array>

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

Runner::Runner(Backend& backend) : backend_(backend), queue_(backend.make_queue()) {}

RunResult Runner::run(const Pipeline& pipeline, const Frame& input, const std::stop_token& stop) {
  std::erase_if(stages_, [&](const auto& entry) {
    return std::ranges::count(pipeline, entry.first, &StageConfig::id) == 0;
  });

  RunResult result{input, {}};
  std::array<std::shared_ptr<Image>, 2> targets;  // The stages write to these in turn.
  try {
    queue_->mark();
    for (const StageConfig& config : pipeline) {
      if (!config.enabled) continue;
      std::shared_ptr<Image>& target = targets[result.times.size() % 2];
      if (!target) target = backend_.acquire(input.image->size());
      RegionalStage& stage = stages_.try_emplace(config.id(), backend_).first->second;
      const StageCall call{config,         input,       result.frame.image->view(),
                           target->view(), input.alpha, *queue_};
      run_until(stop, [&] { stage.run(call); });
      queue_->mark();
      result.frame.image = target;
      result.times.push_back({config.id(), config.type().name});
    }
  } catch (...) {
    queue_->finish();  // Earlier stages may still be writing to the targets.
    throw;
  }

  const std::vector<float> spans = queue_->finish();
  for (std::size_t i = 0; i < spans.size(); ++i) result.times[i].milliseconds = spans[i];
  return result;
}

}  // namespace filterscope
