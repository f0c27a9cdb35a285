#include "engine/annotator.hpp"

namespace filterscope {

Annotator::Annotator(const Input& /*input*/, const SourceInfo& source) : source_(source) {}

Annotations Annotator::annotate(const SourceFrame& frame) {
  Annotations annotations = frame.annotations;
  annotations.capture_fps = capture_fps(frame.time);
  // Boxes that come with the frames arrive as often as the frames do.
  if (!annotations.boxes.empty()) annotations.detection_fps = annotations.capture_fps;
  return annotations;
}

// A clip's rate is its own and not the machine's, so that every export of it is the same.
float Annotator::capture_fps(const FrameTime& time) {
  if (source_.kind != SourceKind::live) {
    return source_.rate.denominator > 0 ? static_cast<float>(source_.rate.value()) : 0;
  }
  captures_.tick(time.captured);
  return static_cast<float>(captures_.per_second(time.captured));
}

}  // namespace filterscope
