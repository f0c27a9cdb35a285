#include "engine/tally.hpp"

#include <algorithm>

#include "engine/timeline.hpp"

namespace filterscope {

void RateMeter::tick(Clock::time_point now) {
  ticks_.push_back(now);
  while (ticks_.size() > 2 && now - ticks_.front() > Seconds(1)) ticks_.pop_front();
}

double RateMeter::per_second(Clock::time_point now) const {
  if (ticks_.size() < 2 || ticks_.back() == ticks_.front()) return 0;
  const Seconds interval = Seconds(ticks_.back() - ticks_.front()) / (ticks_.size() - 1);
  return now - ticks_.back() > Seconds(1) + 2 * interval ? 0 : 1 / interval.count();
}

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

void Tally::count_frame(std::span<const StageTime> times) {
  ++frames_;
  ended_ = Clock::now();

  std::vector<Stage> stages;
  for (const StageTime& time : times) {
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
