#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "core/note.hpp"
#include "detect/box_feed.hpp"
#include "engine/stats_accumulator.hpp"
#include "engine/status.hpp"

namespace filterscope {

using BoxFeeds = std::vector<std::shared_ptr<BoxFeed>>;

// One for each place that the input names. Throws Error if one cannot be read.
BoxFeeds open_boxes(const SourceSettings& input, const SourceInfo& source);

// Looks up the record that another program wrote for each frame, and measures the rates. The
// TrackStore takes it from there. It belongs to one thread at a time.
class BoxReader {
 public:
  // With no `feeds`, a frame keeps those that its source gave it.
  BoxReader(BoxFeeds feeds, SourceInfo source, Note warn);

  // For an output: waits until the frame's record has arrived. A live source waits only for the
  // first record. If the boxes are `needed` to hide something, throws Error when a clip's stall or
  // end.
  void wait_for_boxes(const SourceFrame& frame, bool needed, const std::stop_token& stop);
  // Before an output that hides something is completed. Throws Error if the boxes did not fit
  // the source.
  void confirm_boxes(const std::stop_token& stop);
  Annotations annotate(const SourceFrame& frame);
  // Warns, once, if no record matched any frame.
  void source_ended();

 private:
  void wait_for(BoxFeed& feed, const SourceFrame& frame, bool needed, const std::stop_token& stop);
  void report_if_missing(const BoxFeed& feed, const SourceFrame& frame);
  bool is_older_than_boxes(const FrameTime& time);
  float capture_fps(const FrameTime& time);
  void forward_warnings();

  BoxFeeds feeds_;
  SourceInfo source_;
  Note warn_;
  RateMeter captures_;
  std::optional<Seconds> least_delay_;  // From a frame's time to its arrival.
  bool has_ended_ = false;
  bool has_stalled_ = false;
  bool has_missed_ = false;
};

}  // namespace filterscope
