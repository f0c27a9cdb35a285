#pragma once

#include <algorithm>
#include <functional>

#include "engine/reading/box_reader.hpp"

namespace filterscope {

// Lets a recording of a stream wait for the filters through a burst of frames, which the network
// holds meanwhile. Filters that are too slow for the stream use the budget up, and frames are then
// dropped until it has grown again.
class BacklogBudget {
 public:
  BacklogBudget(const SourceInfo& source, const BoxFeeds& boxes)
      : is_buffered_(source.is_buffered),
        has_live_boxes_(std::ranges::any_of(boxes, &BoxFeed::is_live)) {}

  // Calls `wait` and returns true, unless the budget is spent. A frame that `hides` something by a
  // live detector's boxes never waits, since those would be newer than itself.
  bool spend(bool hides, const std::function<void()>& wait) {
    constexpr Seconds kBudget{4};
    const Clock::time_point start = Clock::now();
    spent_ = std::max<Seconds>(spent_ - (start - last_end_), Seconds::zero());
    const bool waits = is_buffered_ && !(hides && has_live_boxes_) && spent_ < kBudget;
    if (waits) wait();
    last_end_ = Clock::now();
    spent_ += last_end_ - start;
    return waits;
  }

 private:
  bool is_buffered_;
  bool has_live_boxes_;
  Seconds spent_{0};
  Clock::time_point last_end_ = Clock::now();
};

}  // namespace filterscope
