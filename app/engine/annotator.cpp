#include "engine/annotator.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"

namespace filterscope {
namespace {

FrameKey key_of(const SourceFrame& frame) {
  return {frame.time.index, frame.file_name, size_of(frame)};
}

}  // namespace

std::shared_ptr<BoxFeed> open_boxes(const Input& input, const SourceInfo& source) {
  return input.boxes.from.empty() ? nullptr : std::make_shared<BoxFeed>(input.boxes, source);
}

Annotator::Annotator(std::shared_ptr<BoxFeed> boxes, SourceInfo source, Note warn)
    : boxes_(std::move(boxes)), source_(std::move(source)), warn_(std::move(warn)) {}

void Annotator::wait_for_boxes(const SourceFrame& frame, bool needed, const std::stop_token& stop) {
  if (!boxes_) return;
  // A live picture cannot wait for its own boxes, but it need not start before there are any.
  if (source_.kind == SourceKind::live && !needed) return;
  const std::chrono::seconds patience(needed ? 30 : 3);
  const bool is_settled = boxes_->wait_for(key_of(frame), patience, stop);
  if (stop.stop_requested()) return;
  if (is_settled) {
    if (needed && boxes_->has_missed(key_of(frame))) report_missed(frame);
    return;
  }
  const std::string stall = fmt::format("no boxes have come for {} seconds, at frame {}",
                                        patience.count(), frame.time.index + 1);
  if (needed) throw Error(stall + "; a stage with a region needs them, so check the detector");
  if (!std::exchange(has_stalled_, true)) warn_(stall + "; going on without them");
}

// A file is what its user chose, but a detector that stops midway is an accident.
void Annotator::report_missed(const SourceFrame& frame) {
  const std::string gap =
      frame.file_name.empty()
          ? fmt::format("the boxes have no record for frame {}", frame.time.index + 1)
          : "the boxes have no record for " + frame.file_name;
  if (boxes_->is_live())
    throw Error(gap + "; a stage with a region needs one, so check the detector");
  if (!std::exchange(has_missed_, true)) warn_(gap + ", so a stage with a region finds none there");
}

Annotations Annotator::annotate(const SourceFrame& frame) {
  Annotations annotations = boxes_ ? boxes_->annotations(key_of(frame)) : frame.annotations;
  annotations.capture_fps = capture_fps(frame.time);
  // Boxes that come with the frames, or from a file, arrive as often as the frames do.
  if (annotations.detection_fps == 0 && (boxes_ || !annotations.boxes.empty())) {
    annotations.detection_fps = annotations.capture_fps;
  }
  if (boxes_) pass_on_warnings();
  return annotations;
}

void Annotator::source_ended() {
  if (!boxes_ || std::exchange(has_ended_, true)) return;
  pass_on_warnings();
  if (const std::string mismatch = boxes_->mismatch(); !mismatch.empty()) warn_(mismatch);
}

// A clip's rate is its own and not the machine's, so that every export of it is the same.
float Annotator::capture_fps(const FrameTime& time) {
  if (source_.kind != SourceKind::live) {
    return source_.rate.denominator > 0 ? static_cast<float>(source_.rate.value()) : 0;
  }
  captures_.tick(time.captured);
  return static_cast<float>(captures_.per_second(time.captured));
}

void Annotator::pass_on_warnings() {
  for (const std::string& warning : boxes_->take_warnings()) warn_(warning);
}

Size size_of(const SourceFrame& frame) {
  const auto* yuv = std::get_if<YuvPlanes>(&frame.planes);
  return yuv != nullptr ? yuv->size : std::get<RgbaPlane>(frame.planes).pixels.size();
}

}  // namespace filterscope
