#pragma once

#include <chrono>
#include <optional>

#include "core/frame.hpp"

namespace filterscope {

// Lays frames end to end on a time that only goes forward. They keep the spacing of their
// timestamps, except across a cut: a seek, a loop, a pause, a new source or a jump of its clock.
class OutputClock {
 public:
  explicit OutputClock(Seconds start = {}) : position_(start) {}

  Seconds place(const FrameTime& time, bool is_discontinuous);

 private:
  Seconds position_;
  std::optional<FrameTime> previous_;
};

// How long a frame is shown when no later timestamp says otherwise.
Seconds duration_of(const FrameTime& time);

}  // namespace filterscope
