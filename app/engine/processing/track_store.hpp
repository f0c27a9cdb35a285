#pragma once

#include "core/rate_meter.hpp"
#include "detect/tracking/tracker.hpp"
#include "engine/processing/detector_thread.hpp"
#include "engine/status.hpp"

namespace filterscope {

// The one place where a frame's boxes are settled. Boxes that were read, detected and drawn all
// meet here, and stages see the result in the frame's annotations. It belongs to one thread.
class TrackStore {
 public:
  struct Mode {
    bool is_new = true;  // Or else it is the last frame again.
    bool waits = true;   // For the detector to run on this frame. Otherwise the tracker predicts.
  };

  // `on_late_boxes` is called from another thread when detections arrive late for the last frame.
  TrackStore(Backend& backend, Note note, std::function<void()> on_late_boxes = {});

  // Advances the tracks to `frame`, by the detector's boxes or else by those that it came with.
  // Throws Error if the detector fails or is cancelled; the frame's boxes then count as missing.
  void update(const Frame& frame, const Detection& settings, Mode mode,
              const std::stop_token& stop);
  // All of that frame's boxes, with the drawn ones: what is saved, and listed in the window.
  Annotations all_boxes(const BoxEdits& edits) const;
  // The same without the hidden classes: what the stages see.
  Annotations visible_boxes(const BoxEdits& edits) const;
  // False until the detector, if there is one, has opened and given a result.
  bool is_detector_ready() const { return !detector_ || has_result_; }

 private:
  void restart_tracking();
  void track_detections(const Frame& frame, bool waits, const std::stop_token& stop);
  void track(std::span<const Box> boxes, std::int64_t index, const Frame& frame);

  Backend& backend_;
  Note note_;
  std::function<void()> on_late_boxes_;
  Detection settings_;
  Annotations current_;
  std::uint64_t segment_ = 0;
  std::int64_t generation_ = 0;  // Counts restarts, so that results from before one are ignored.
  Tracker tracker_;
  Tracker before_last_update_;  // Restored when the same frame is detected again.
  std::optional<std::int64_t> last_tracked_;
  bool has_result_ = false;
  int class_count_ = 1;
  Clock::time_point last_result_at_;
  RateMeter result_rate_;
  std::optional<DetectorThread> detector_;
};

}  // namespace filterscope
