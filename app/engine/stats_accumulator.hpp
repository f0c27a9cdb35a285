#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/rate_meter.hpp"
#include "core/running_median.hpp"
#include "engine/status.hpp"

namespace filterscope {

// The mean of the values that are present.
class RunningMean {
 public:
  void add(std::optional<double> value);
  std::optional<double> value() const;
  std::int64_t count() const { return count_; }

 private:
  double sum_ = 0;
  std::int64_t count_ = 0;
};

// Whether --stats measures a run's frame, counted from 0. Measuring every frame would lower the
// rate that it reports, so that is done only for a reference that the user chose.
bool is_sampled(const ProcessedFrame& frame, std::int64_t count);

// Adds up a run for --stats.
class StatsAccumulator {
 public:
  void count_frame(std::span<const StageRun> runs);
  void add_metrics(std::shared_ptr<const FrameMetrics> metrics);

  std::int64_t frames() const { return frames_; }
  const std::shared_ptr<const FrameMetrics>& last_metrics() const { return last_metrics_; }
  // The stages are those of the last frame.
  RunStats stats(std::int64_t dropped) const;

 private:
  struct Stage {
    StageConfig::Id id;
    std::string_view name;
    RunningMedian median;
  };
  struct Quality {
    RunningMean noise;
    RunningMean error;  // The mean squared one, since a perfect frame has no finite PSNR.
    RunningMean ssim;

    void add(const Measures& measures);
    RunStats::Quality means() const;
  };

  Clock::time_point began_ = Clock::now();
  Clock::time_point ended_;
  std::int64_t frames_ = 0;
  std::vector<Stage> stages_;
  std::string reference_;
  Quality input_;
  Quality output_;
  std::shared_ptr<const FrameMetrics> last_metrics_;
};

}  // namespace filterscope
