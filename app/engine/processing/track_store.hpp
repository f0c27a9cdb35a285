#pragma once

#include "core/rate_meter.hpp"
#include "engine/processing/detector_thread.hpp"
#include "engine/processing/live_tracker.hpp"
#include "engine/status.hpp"

namespace filterscope {

// The one place where a frame's boxes are settled. Boxes that were read, detected and drawn all
// meet here, and stages see the result in the frame's annotations. The detected ones come from the
// clip's tracks where a scan covers the frame, and otherwise from a detector that runs now. It
// belongs to one thread.
class TrackStore {
 public:
  // How much of its search for faces a detector that runs now has time for.
  enum class Effort : std::uint8_t {
    complete,
    spread,  // Over the frames that follow, to hide things in real time.
    quick,   // In real time, with nothing to hide.
  };
  static Effort effort_for(const Pipeline& pipeline, bool is_real_time);

  struct Mode {
    bool is_new = true;  // Or else it is the last frame again.
    bool waits = true;   // For the detector to run on this frame. Otherwise the tracker predicts.
    Effort effort = Effort::complete;
  };

  // `on_late_boxes` is called from another thread when detections arrive late for the last frame.
  TrackStore(Backend& backend, Note note, std::function<void()> on_late_boxes = {});

  // Settles the boxes of `frame`. Throws Error if the detector fails or is cancelled; they then
  // count as missing.
  void update(const Frame& frame, const SourceSettings& input, Mode mode,
              const std::stop_token& stop);
  // All of that frame's boxes: what is listed in the window.
  const Annotations& all_boxes() const { return current_; }
  // The same without the hidden classes: what the stages see, and what is saved.
  Annotations visible_boxes(const BoxEdits& edits) const;
  // False until the detector, if there is one, has given a result or a scan has stood in for it.
  bool is_detector_ready() const { return settings_.detector.empty() || has_result_; }

 private:
  Annotations read_boxes(const Frame& frame, const SourceSettings& input);
  Annotations detected_boxes(const Frame& frame, const SourceSettings& input, Mode mode,
                             const std::stop_token& stop);
  void restart_detected_tracks();
  TrackerParams tracker_params_for(const Frame& frame) const;

  Backend& backend_;
  Note note_;
  std::function<void()> on_late_boxes_;
  Detection settings_;
  Annotations current_;
  std::uint64_t segment_ = 0;
  LiveTracker read_tracks_, detected_tracks_;

  std::optional<Detection> submitted_;  // What the detector was last given, since the restart.
  std::int64_t generation_ = 0;  // Counts restarts, so that results from before one are ignored.
  bool has_result_ = false;
  int class_count_ = 1;
  Clock::time_point last_result_at_;
  RateMeter result_rate_;
  std::optional<DetectorThread> detector_;
};

}  // namespace filterscope
