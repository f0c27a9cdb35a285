// Counts and rates.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "engine/status.hpp"

namespace filterscope {

// How often something has happened lately.
class RateMeter {
 public:
  void tick(Clock::time_point now);
  // Falls to 0 once the ticks have stopped.
  double per_second(Clock::time_point now) const;

 private:
  std::deque<Clock::time_point> ticks_;
};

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
  void count_frame(std::span<const StageTime> times);
  // The stages are those of the last frame.
  RunStats stats(std::int64_t dropped) const;

 private:
  struct Stage {
    StageTime last;
    RunningMedian median;
  };

  Clock::time_point began_ = Clock::now();
  Clock::time_point ended_;
  std::int64_t frames_ = 0;
  std::vector<Stage> stages_;
};

}  // namespace filterscope
