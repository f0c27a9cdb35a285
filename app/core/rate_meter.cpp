#include "core/rate_meter.hpp"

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

}  // namespace filterscope
