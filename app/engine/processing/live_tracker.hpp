#pragma once

#include <optional>

#include "detect/tracking/tracker.hpp"

namespace filterscope {

// Tracks boxes as the frames come, with no knowledge of later ones. The last frame may come again.
class LiveTracker {
 public:
  void update(std::span<const Box> boxes, std::int64_t index, const TrackerParams& params) {
    if (last_ == index) {
      tracker_ = before_last_update_;
    } else {
      before_last_update_ = tracker_;
      has_every_frame_ = has_every_frame_ && index == last_.value_or(-1) + 1;
    }
    last_ = index;
    tracker_.update(boxes, index, params);
  }

  std::vector<Box> boxes_at(std::int64_t index) const { return tracker_.boxes_at(index); }
  bool has_begun() const { return last_.has_value(); }
  // Only then are the ids that it gives the same in every run.
  bool has_every_frame() const { return has_every_frame_; }

 private:
  Tracker tracker_;
  Tracker before_last_update_;
  std::optional<std::int64_t> last_;
  bool has_every_frame_ = true;
};

}  // namespace filterscope
