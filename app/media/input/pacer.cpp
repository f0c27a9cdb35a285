#include "media/input/pacer.hpp"

#include <algorithm>
#include <utility>

#include "core/rest.hpp"

namespace filterscope::media {

void Pacer::wait_for(Seconds time, const std::stop_token& stop) {
  constexpr Seconds kLongestGap{5};  // More is a jump of the stream's clock.
  const Seconds gap = time - std::exchange(last_time_, time).value_or(time);
  const Clock::time_point now = Clock::now();
  if (gap <= Seconds::zero() || gap > kLongestGap) {
    planned_ = released_ = now;
    return;
  }
  const auto step = std::chrono::round<Clock::duration>(gap);
  planned_ += step;
  released_ = std::max({planned_, released_ + step * 3 / 4, now});
  rest(std::chrono::round<std::chrono::milliseconds>(released_ - now), stop);
}

}  // namespace filterscope::media
