#include "engine/processing/track_store.hpp"

#include <utility>

namespace filterscope {
namespace {

void spare_by_id(std::vector<Box>& boxes, const std::set<int>& ids) {
  for (Box& box : boxes) box.is_spared |= box.track_id && ids.contains(*box.track_id);
}

}  // namespace

TrackStore::Effort TrackStore::effort_for(const Pipeline& pipeline, bool is_real_time) {
  if (!is_real_time) return Effort::complete;
  return has_regions(pipeline) ? Effort::spread : Effort::quick;
}

TrackStore::TrackStore(Backend& backend, Note note, std::function<void()> on_late_boxes)
    : backend_(backend), note_(std::move(note)), on_late_boxes_(std::move(on_late_boxes)) {}

void TrackStore::update(const Frame& frame, const SourceSettings& input, Mode mode,
                        const std::stop_token& stop) {
  const Detection before = std::exchange(settings_, input.detection);
  if (settings_.detector != before.detector || settings_.names != before.names) {
    detector_.reset();
    has_result_ = false;
    restart_detected_tracks();
  }
  if (std::exchange(segment_, frame.segment) != frame.segment) {
    read_tracks_ = {};
    restart_detected_tracks();
  }

  current_ = read_boxes(frame, input);
  if (!settings_.detector.empty()) {
    const bool were_missing = std::exchange(current_.boxes_missing, true);  // In case it throws.
    const Annotations detected = detected_boxes(frame, input, mode, stop);
    current_.boxes.insert(current_.boxes.begin(), detected.boxes.begin(), detected.boxes.end());
    current_.boxes_missing = were_missing || detected.boxes_missing;
    current_.class_count = detected.class_count;
    current_.detection_fps = detected.detection_fps;
  }
  for (const DrawnBox& drawn : input.edits.own) {
    if (drawn.spans(frame.time.index)) current_.boxes.push_back(drawn.box_at(frame.time.index));
  }
}

Annotations TrackStore::visible_boxes(const BoxEdits& edits) const {
  Annotations visible = current_;
  const auto is_hidden = [&](const Box& box) { return edits.hidden.contains(box.name); };
  std::erase_if(visible.boxes, is_hidden);
  std::erase_if(visible.also_hidden, is_hidden);
  return visible;
}

Annotations TrackStore::read_boxes(const Frame& frame, const SourceSettings& input) {
  Annotations read = frame.annotations;
  const bool detects = !settings_.detector.empty();
  if (detects && input.boxes.from.empty()) read.boxes.clear();  // It replaces the demo's own.
  const bool has_own_ids =
      std::ranges::all_of(read.boxes, [](const Box& box) { return box.track_id.has_value(); });
  if (settings_.track) {
    read_tracks_.update(read.boxes, frame.time.index, tracker_params_for(frame));
    read.boxes = read_tracks_.boxes_at(frame.time.index);
  }
  for (std::vector<Box>* boxes : {&read.boxes, &read.also_hidden}) {
    if (detects) move_ids_up(*boxes, 1);
    if (!settings_.track || has_own_ids || read_tracks_.has_every_frame())
      spare_by_id(*boxes, input.edits.spared_ids);
  }
  return read;
}

Annotations TrackStore::detected_boxes(const Frame& frame, const SourceSettings& input, Mode mode,
                                       const std::stop_token& stop) {
  if (input.tracks && input.tracks->covers(frame.time.index)) {
    restart_detected_tracks();
    has_result_ = true;
    Annotations scanned = input.tracks->annotations_at(frame.time.index);
    scanned.detection_fps = frame.annotations.capture_fps;
    return scanned;
  }

  Detection wanted = settings_;
  wanted.is_real_time = mode.effort != Effort::complete;
  if (mode.effort == Effort::quick) wanted.values.try_emplace("search", std::string("quick"));
  if (!detector_) detector_.emplace(backend_, settings_, note_, on_late_boxes_);
  if (std::exchange(submitted_, wanted) != wanted || mode.is_new)
    detector_->submit({frame, wanted, generation_});

  // The motion detector is quick, and needs every frame.
  const bool waits = mode.waits || settings_.detector == "motion";
  const auto result = waits ? detector_->wait_and_take(stop) : detector_->take();
  has_result_ |= result.has_value();
  if (result && result->generation == generation_) {
    last_result_at_ = Clock::now();
    result_rate_.tick(last_result_at_);
    class_count_ = result->found.class_count;
    detected_tracks_.update(result->found.boxes, result->index, tracker_params_for(frame));
  }
  Annotations detected{.boxes = detected_tracks_.boxes_at(frame.time.index),
                       .boxes_missing = !waits && (!detected_tracks_.has_begun() ||
                                                   Clock::now() - last_result_at_ > kMaxBoxAge),
                       .class_count = class_count_,
                       .detection_fps = static_cast<float>(result_rate_.per_second(Clock::now()))};
  // The ids of a clip that has a scan are that scan's.
  if (!input.tracks && detected_tracks_.has_every_frame())
    spare_by_id(detected.boxes, input.edits.spared_ids);
  return detected;
}

void TrackStore::restart_detected_tracks() {
  ++generation_;
  detected_tracks_ = {};
  submitted_.reset();
}

TrackerParams TrackStore::tracker_params_for(const Frame& frame) const {
  if (frame.stands_alone() && !settings_.track) return {.hold = 0, .smoothing = 0};
  return {static_cast<int>(settings_.number("hold")), settings_.number("smoothing")};
}

}  // namespace filterscope
