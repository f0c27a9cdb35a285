#pragma once

#include <algorithm>
#include <optional>

#include "filters/runtime/continuity.hpp"

namespace filterscope {

// A stage's state that changes with time. Filtering a frame again starts from the same state as the
// first time, so a paused picture does not drift.
template <typename State>
class TimedState {
 public:
  struct Step {
    State& state;                  // As the frame before left it.
    std::optional<float> seconds;  // Since then; none if there was no such frame.
  };

  Step begin(const Frame& frame) {
    const Continuity::Step step = continuity_.see(frame);
    const double now = frame.time.seconds();
    if (step == Continuity::Step::discontinuity || frame.stands_alone()) {
      before_ = {};
      seconds_.reset();
    } else if (step == Continuity::Step::next) {
      before_ = state_;
      seconds_ = static_cast<float>(std::clamp(now - time_, 0.0, kLongestStep));
    }
    time_ = now;
    state_ = before_;
    return {state_, seconds_};
  }

 private:
  static constexpr double kLongestStep = 0.25;  // Seconds. A gap must not make a jump.

  Continuity continuity_;
  State before_{};
  State state_{};
  double time_ = 0;
  std::optional<float> seconds_;
};

}  // namespace filterscope
