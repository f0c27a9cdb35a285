// Counts and rates.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/rate_meter.hpp"
#include "engine/status.hpp"

namespace filterscope {

// The median of any number of values, in bounded memory: a long series is thinned evenly.
class RunningMedian {
 public:
  void add(float value);
  double value() const;

 private:
  std::vector<float> kept_;
  std::int64_t count_ = 0;
  std::int64_t stride_ = 1;
};

// Adds up a run for --stats.
class Tally {
 public:
  void count_frame(std::span<const StageRun> times);
  // The stages are those of the last frame.
  RunStats stats(std::int64_t dropped) const;

 private:
  struct Stage {
    StageRun last;
    RunningMedian median;
  };

  Clock::time_point began_ = Clock::now();
  Clock::time_point ended_;
  std::int64_t frames_ = 0;
  std::vector<Stage> stages_;
};

}  // namespace filterscope
