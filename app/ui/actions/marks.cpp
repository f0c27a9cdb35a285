#include "ui/actions/marks.hpp"

#include <cmath>

namespace filterscope {
namespace {

// Empty unless a frame of a clip that can seek is shown.
std::optional<double> shown_seconds(const EngineSnapshot& snapshot) {
  if (!snapshot.status.source || !snapshot.can_seek() || !snapshot.latest) return std::nullopt;
  return std::max(snapshot.latest->after.time.seconds() - snapshot.status.source->start_seconds,
                  0.0);
}

}  // namespace

MarkedFrames marked_frames(const EngineSnapshot& snapshot, const ViewState& view) {
  if (!snapshot.status.source) return {};
  const TimeRange& part = snapshot.status.input.part;
  // A time from the command line is placed by the nominal rate.
  const auto frame_of = [&](double seconds, int offset) -> std::int64_t {
    const auto marked = view.marked_frames.find(seconds);
    if (marked != view.marked_frames.end()) return marked->second;
    return std::llround(
               std::ceil((seconds - TimeRange::kRounding) * snapshot.status.source->rate.value())) +
           offset;
  };
  MarkedFrames frames;
  if (part.start > 0) frames.in = frame_of(part.start, 0);
  if (part.end) frames.out = frame_of(*part.end, -1);
  return frames;
}

void toggle_in_mark(Engine& engine, const EngineSnapshot& snapshot, ViewState& view) {
  const std::optional<double> now = shown_seconds(snapshot);
  if (!now) return;
  TimeRange part = snapshot.status.input.part;
  part.start = marked_frames(snapshot, view).in == snapshot.frame() ? 0 : *now;
  if (part.ends_before(part.start)) part.end.reset();
  view.marked_frames[*now] = snapshot.frame();
  engine.set_part(part);
}

void toggle_out_mark(Engine& engine, const EngineSnapshot& snapshot, ViewState& view) {
  const std::optional<double> now = shown_seconds(snapshot);
  if (!now) return;
  TimeRange part = snapshot.status.input.part;
  // Just after this frame's time, since where the rate varies the next one's is not known.
  const double end = *now + 2 * TimeRange::kRounding;
  part.end =
      marked_frames(snapshot, view).out == snapshot.frame() ? std::nullopt : std::optional(end);
  if (part.end && part.starts_after(*now)) part.start = 0;
  view.marked_frames[end] = snapshot.frame();
  engine.set_part(part);
}

}  // namespace filterscope
