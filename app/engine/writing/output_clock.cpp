#include "engine/writing/output_clock.hpp"

namespace filterscope {

Seconds OutputClock::place(const FrameTime& time, bool is_discontinuous) {
  constexpr Seconds kLongestGap{60};
  if (previous_) {
    const Seconds gap{time.seconds() - previous_->seconds()};
    const bool is_steady = !is_discontinuous && gap > Seconds::zero() && gap <= kLongestGap;
    position_ += is_steady ? gap : duration_of(*previous_);
  }
  previous_ = time;
  return position_;
}

Seconds duration_of(const FrameTime& time) {
  constexpr Seconds kUsual{1.0 / 30};
  return time.duration > 0 ? Seconds(static_cast<double>(time.duration) * time.tick.value())
                           : kUsual;
}

}  // namespace filterscope
