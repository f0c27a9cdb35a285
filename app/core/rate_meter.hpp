#pragma once

#include <deque>

#include "core/frame.hpp"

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

}  // namespace filterscope
