#include "filters/runtime/runner.hpp"

#include <algorithm>
#include <utility>

#include "filters/runtime/reframe.hpp"
#include "kernels/cpu/parallel.hpp"

namespace filterscope {

Runner::Runner(Backend& backend, std::function<void()> again)
    : backend_(backend), again_(std::move(again)), queue_(backend.make_queue()) {}

RunResult Runner::run(const Pipeline& pipeline, const Frame& input, const std::stop_token& stop,
                      const RunOptions& run_options) {
  std::erase_if(stages_, [&](const auto& entry) {
    return std::ranges::count(pipeline, entry.first, &StageConfig::id) == 0;
  });

  RunResult result{input, {}};
  const std::function<void()> again = run_options.is_kept ? nullptr : again_;
  std::vector<std::shared_ptr<Image>> targets;
  // One that no one else holds. Unless a stage is watched, two serve in turn.
  const auto free_target = [&] {
    const auto found =
        std::ranges::find_if(targets, [](const auto& image) { return image.use_count() == 1; });
    return found != targets.end() ? *found
                                  : targets.emplace_back(backend_.acquire_like(*input.image));
  };
  // A stage's time leaves out any wait for the mask. On a GPU that time starts at its first launch,
  // so there the stages that need no mask run meanwhile.
  if (backend_.kind() == BackendKind::cpu) input.person();
  if (run_options.lists_launches) queue_->record_launches();
  try {
    queue_->mark();
    for (const StageConfig& config : pipeline) {
      if (!config.enabled) continue;
      const std::shared_ptr<Image> target = free_target();
      StageRun& run = result.stages.emplace_back(StageRun{config.id(), config.type().name});
      const StageCall call{config,
                           result.frame,
                           result.frame.image.get(),
                           target.get(),
                           result.frame.alpha,
                           *queue_,
                           backend_,
                           run.report,
                           again,
                           {},
                           stop};
      run_until(stop, [&] { stages_[config.id()].run(call); });
      if (run.report.adds_transparency) result.frame.alpha = Alpha::translucent;
      if (run.report.viewport != Viewport{})
        reframe(result.frame, config, run.report.viewport, backend_, *queue_);
      queue_->mark();
      if (run_options.watched.contains(config.id())) {
        run.in = result.frame.image;
        run.out = target;
        run.config = std::make_shared<StageConfig>(config);
      }
      result.frame.image = target;
    }
  } catch (...) {
    queue_->finish();  // Earlier stages may still be writing to the targets.
    throw;
  }

  const std::vector<float> spans = queue_->finish();
  for (std::size_t i = 0; i < spans.size(); ++i) result.stages[i].milliseconds = spans[i];
  if (run_options.lists_launches) {
    std::vector<std::vector<KernelLaunch>> lists = queue_->take_launches();
    for (std::size_t i = 0; i < lists.size(); ++i)
      result.stages.at(i).launches = std::move(lists[i]);
  }
  return result;
}

}  // namespace filterscope
