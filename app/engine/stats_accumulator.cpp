#include "engine/stats_accumulator.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {

void RunningMean::add(std::optional<double> value) {
  sum_ += value.value_or(0);
  count_ += value ? 1 : 0;
}

std::optional<double> RunningMean::value() const {
  return count_ > 0 ? std::optional(sum_ / static_cast<double>(count_)) : std::nullopt;
}

bool is_sampled(const ProcessedFrame& frame, std::int64_t count) {
  constexpr int kStride = 30;
  return frame.clean.is_chosen || count % kStride == 0;
}

void StatsAccumulator::Quality::add(const Measures& measures) {
  noise.add(measures.noise);
  if (measures.psnr) error.add(std::pow(10, -*measures.psnr / 10));
  ssim.add(measures.ssim);
}

RunStats::Quality StatsAccumulator::Quality::means() const {
  RunStats::Quality means{.noise = noise.value().value_or(0), .ssim = ssim.value()};
  if (const std::optional<double> mean = error.value()) means.psnr = -10 * std::log10(*mean);
  return means;
}

void StatsAccumulator::add_metrics(std::shared_ptr<const FrameMetrics> metrics) {
  if (!metrics->reference.empty()) reference_ = metrics->reference;
  input_.add(metrics->input);
  output_.add(metrics->shown);
  last_metrics_ = std::move(metrics);
}

void StatsAccumulator::count_frame(std::span<const StageRun> runs) {
  ++frames_;
  ended_ = Clock::now();

  std::vector<Stage> stages;
  for (const StageRun& run : runs) {
    const auto known = std::ranges::find(stages_, run.id, &Stage::id);
    stages.push_back(
        {run.id, run.name, known != stages_.end() ? std::move(known->median) : RunningMedian{}});
    stages.back().median.add(run.milliseconds);
  }
  stages_ = std::move(stages);
}

RunStats StatsAccumulator::stats(std::int64_t dropped) const {
  RunStats stats{.frames = frames_,
                 .dropped = dropped,
                 .measured = input_.noise.count(),
                 .compared = input_.error.count(),
                 .reference = reference_,
                 .input = input_.means(),
                 .output = output_.means(),
                 .last_metrics = last_metrics_};
  if (ended_ > began_) stats.fps = static_cast<double>(frames_) / Seconds(ended_ - began_).count();
  for (const Stage& stage : stages_) {
    stats.stages.push_back({std::string(stage.name), stage.median.value()});
  }
  return stats;
}

}  // namespace filterscope
