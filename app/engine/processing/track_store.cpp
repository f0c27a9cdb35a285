#include "engine/processing/track_store.hpp"

#include <utility>

namespace filterscope {

TrackStore::TrackStore(Backend& backend, Note note, std::function<void()> on_late_boxes)
    : backend_(backend), note_(std::move(note)), on_late_boxes_(std::move(on_late_boxes)) {}

void TrackStore::update(const Frame& frame, const Detection& settings, Mode mode,
                        const std::stop_token& stop) {
  const Detection before = std::exchange(settings_, settings);
  if (settings.detector != before.detector || settings.names != before.names) {
    detector_.reset();
    has_result_ = false;
    if (!settings.detector.empty()) detector_.emplace(backend_, settings, note_, on_late_boxes_);
    restart_tracking();
  }
  if (std::exchange(segment_, frame.segment) != frame.segment) restart_tracking();

  current_ = frame.annotations;
  if (detector_) {
    current_.boxes_missing = true;  // Stays so if the detector throws.
    if (mode.is_new || settings != before) detector_->submit({frame, settings, generation_});
    // The motion detector is quick, and needs every frame.
    const bool waits = mode.waits || settings.detector == "motion";
    track_detections(frame, waits, stop);
    current_.boxes_missing =
        !waits && (!last_tracked_ || Clock::now() - last_result_at_ > kMaxBoxAge);
    current_.class_count = class_count_;
    current_.detection_fps = static_cast<float>(result_rate_.per_second(Clock::now()));
  } else if (settings.track) {
    track(current_.boxes, frame.time.index, frame);
  }
  if (detector_ || settings.track) current_.boxes = tracker_.boxes_at(frame.time.index);
}

Annotations TrackStore::all_boxes(const BoxEdits& edits) const {
  Annotations all = current_;
  all.boxes.insert(all.boxes.end(), edits.own.begin(), edits.own.end());
  return all;
}

Annotations TrackStore::visible_boxes(const BoxEdits& edits) const {
  Annotations visible = all_boxes(edits);
  const auto is_hidden = [&](const Box& box) { return edits.hidden.contains(box.name); };
  std::erase_if(visible.boxes, is_hidden);
  std::erase_if(visible.also_hidden, is_hidden);
  return visible;
}

void TrackStore::restart_tracking() {
  ++generation_;
  tracker_ = {};
  last_tracked_.reset();
}

void TrackStore::track_detections(const Frame& frame, bool waits, const std::stop_token& stop) {
  const auto result = waits ? detector_->wait_and_take(stop) : detector_->take();
  has_result_ |= result.has_value();
  if (!result || result->generation != generation_) return;
  last_result_at_ = Clock::now();
  result_rate_.tick(last_result_at_);
  class_count_ = result->found.class_count;
  track(result->found.boxes, result->index, frame);
}

void TrackStore::track(std::span<const Box> boxes, std::int64_t index, const Frame& frame) {
  if (std::exchange(last_tracked_, index) == index) {
    tracker_ = before_last_update_;
  } else {
    before_last_update_ = tracker_;
  }
  // The images of a folder may be unrelated, so their boxes are neither held nor smoothed.
  const bool is_sequence = frame.file_name.empty() || settings_.track;
  tracker_.update(boxes, index,
                  is_sequence ? TrackerParams{static_cast<int>(settings_.number("hold")),
                                              settings_.number("smoothing")}
                              : TrackerParams{0, 0});
}

}  // namespace filterscope
