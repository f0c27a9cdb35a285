#pragma once

#include <optional>
#include <stop_token>

#include "core/frame.hpp"

namespace filterscope::media {

// Spreads out frames that arrive seconds' worth at a time, as a live playlist's do. Those that came
// late go a little faster, until they have caught up.
class Pacer {
 public:
  // Returns when the frame with this timestamp is due, or at a stop.
  void wait_for(Seconds time, const std::stop_token& stop);

 private:
  std::optional<Seconds> last_time_;
  Clock::time_point planned_;
  Clock::time_point released_;
};

}  // namespace filterscope::media
