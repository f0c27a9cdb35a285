#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "engine/reference.hpp"

namespace filterscope {

// Filters a frame, and does for it what a study asks. It belongs to one thread.
class Examiner {
 public:
  struct Task {
    Pipeline pipeline;
    Input input;
    std::shared_ptr<Reference> reference;
    Study study;
    bool is_kept = false;  // As in RunWishes.
    std::stop_source trials_unwanted;
  };

  // `again` is that of each StageCall.
  explicit Examiner(Backend& backend, const std::function<void()>& again = {});

  // Fills in `result` from its `before`. If it throws, that is as much as there is.
  void examine(const Task& task, Filtered& result, const std::stop_token& stop);

 private:
  void run_trials(const Task& task, const Trials& trials, Filtered& result,
                  const std::stop_token& stop);
  void run_pinned(const Task& task, const Pipeline& pinned, Filtered& result,
                  const std::stop_token& stop);

  Backend& backend_;
  std::atomic<bool> is_pinned_stale_ = false;  // One of its stages has asked to be run again.
  Runner runner_;
  Runner pinned_runner_;  // Its stages remember their own earlier frames.
  Meter meter_;
  std::unique_ptr<Queue> queue_;

  struct Pinned {
    Pipeline pipeline;
    Frame input;
    std::shared_ptr<const Image> image;
  };
  std::optional<Pinned> last_pinned_;
};

// The part of examining that an export needs too: all but the trials and the pinned stages.
void run_pipeline(Runner& runner, const Examiner::Task& task, Filtered& result,
                  const std::stop_token& stop);

}  // namespace filterscope
