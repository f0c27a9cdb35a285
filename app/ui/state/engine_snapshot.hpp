#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "engine/status.hpp"

namespace filterscope {

using FrameTimes = std::map<StageConfig::Id, float>;  // Milliseconds.
inline constexpr std::size_t kFramesGraphed = 96;

// What the engine had reported when this frame of the window began.
struct EngineSnapshot {
  EngineStatus status;
  std::shared_ptr<const ProcessedFrame> latest;
  std::shared_ptr<const FrameMetrics> metrics;
  FrameTimes milliseconds;                // A moving average.
  std::deque<FrameTimes> frame_times;     // The newest last.
  std::optional<double> latency_seconds;  // From a live source's capture to the screen, averaged.
  std::map<std::string, int> classes;     // The id of each name that this source has had.

  bool can_seek() const { return status.source && status.source->seekable && !is_still(); }
  bool is_still() const { return status.source && status.source->kind == SourceKind::still; }
  bool can_export() const { return (can_seek() || is_still()) && !status.exporting; }
  bool is_live() const { return status.source && status.source->kind == SourceKind::live; }
  std::int64_t frame() const { return latest ? latest->after.time.index : 0; }
  // Null without a scan.
  const ClipTracks* tracks() const { return status.input.tracks.get(); }
  // Whether an export would scan first, and so hide more than the frame that is shown does.
  bool is_unscanned() const {
    return status.scan.is_possible && !status.input.detection.detector.empty() &&
           (tracks() == nullptr || !tracks()->covers(frame()));
  }

  // Of the frame that is shown; empty if the stage had no part in it.
  StageReport report(StageConfig::Id id) const;
  // A stage's part in that frame, with its pictures; null until the engine has kept them.
  const StageRun* watched_run(StageConfig::Id id) const;
  // Also records the frame's times and classes.
  void show(std::shared_ptr<const ProcessedFrame> frame);
};

}  // namespace filterscope
