#include "engine/tally.hpp"

#include <algorithm>

namespace filterscope {

void RunningMedian::add(float value) {
  constexpr std::size_t kMostKept = 4096;
  if (count_++ % stride_ != 0) return;
  if (kept_.size() == kMostKept) {
    for (std::size_t i = 0; i < kMostKept / 2; ++i) kept_[i] = kept_[2 * i];
    kept_.resize(kMostKept / 2);
    stride_ *= 2;
  }
  kept_.push_back(value);
}

double RunningMedian::value() const {
  if (kept_.empty()) return 0;
  std::vector<float> values = kept_;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

void Tally::count_frame(std::span<const StageRun> times) {
  ++frames_;
  ended_ = Clock::now();

  std::vector<Stage> stages;
  for (const StageRun& time : times) {
    const auto known =
        std::ranges::find(stages_, time.id, [](const Stage& stage) { return stage.last.id; });
    stages.push_back({time, known != stages_.end() ? std::move(known->median) : RunningMedian{}});
    stages.back().median.add(time.milliseconds);
  }
  stages_ = std::move(stages);
}

RunStats Tally::stats(std::int64_t dropped) const {
  RunStats stats{.frames = frames_, .dropped = dropped};
  if (ended_ > began_) stats.fps = static_cast<double>(frames_) / Seconds(ended_ - began_).count();
  for (const Stage& stage : stages_) {
    stats.stages.push_back({std::string(stage.last.name), stage.median.value()});
  }
  return stats;
}

}  // namespace filterscope
