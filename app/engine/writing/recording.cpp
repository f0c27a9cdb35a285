#include "engine/writing/recording.hpp"

#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "engine/exporter.hpp"

namespace filterscope {

Recording::Recording(Backend& backend, SinkRequest request, Timing timing)
    : request_(std::move(request)), timing_(timing), writer_(backend, open_sink(request_)) {}

bool Recording::add(Frame filtered, const Pipeline& pipeline) {
  has_found_region_ = has_found_region_ || finds_region(pipeline, filtered.annotations);
  const bool is_discontinuous = std::exchange(segment_, filtered.segment) != filtered.segment;
  if (timing_ == Timing::as_played) retime(filtered.time, is_discontinuous);
  if (!writer_.write(std::move(filtered))) return false;
  if (++frames_ == request_.frame_limit) writer_.end();
  return true;
}

void Recording::confirm_regions(bool has_box_file) const {
  if (has_found_region_) return;
  const std::string problem = "no frame had a box for the stages with a region";
  if (has_box_file && request_.source.kind != SourceKind::still)
    throw Error(problem + "; check the boxes and min_confidence");
  request_.note(problem);
}

void Recording::retime(FrameTime& time, bool is_discontinuous) {
  // Sound keeps the source's clock, so a picture that goes with it must stay on that clock too.
  const bool has_audio = request_.source.audio != nullptr;
  if (!timeline_) timeline_.emplace(Seconds(has_audio ? time.seconds() : 0));

  constexpr Rational kTick{1, 90'000};
  const auto in_ticks = [&](Seconds span) { return std::llround(span.count() / kTick.value()); };
  time = {.index = frames_,
          .pts = in_ticks(timeline_->place(time, is_discontinuous && !has_audio)),
          .duration = in_ticks(duration_of(time)),
          .tick = kTick,
          .captured = time.captured};
}

OutputProgress Recording::progress() const {
  return {.target = request_.target,
          .frames = writer_.frames_written(),
          .total = timing_ == Timing::original ? expected_frames(request_) : request_.frame_limit,
          .seconds = Seconds(Clock::now() - began_).count()};
}

}  // namespace filterscope
