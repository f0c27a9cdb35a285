#include "engine/reading/box_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace filterscope {
namespace {

constexpr std::chrono::seconds kTimeout{3}, kTimeoutWhenNeeded{30};

FrameKey key_of(const SourceFrame& frame) {
  return {frame.time.number(), frame.file_name, frame.size(), frame.stored, frame.time.frames_lost};
}

}  // namespace

BoxFeeds open_boxes(const SourceSettings& input, const SourceInfo& source) {
  if (input.boxes.from.empty()) return {};
  BoxFeeds feeds{std::make_shared<BoxFeed>(input.boxes, source)};
  for (const std::string& from : input.more_boxes)
    feeds.push_back(
        std::make_shared<BoxFeed>(BoxRequest{from, input.boxes.names, input.boxes.offset}, source));
  return feeds;
}

BoxReader::BoxReader(BoxFeeds feeds, SourceInfo source, Note warn)
    : feeds_(std::move(feeds)), source_(std::move(source)), warn_(std::move(warn)) {}

void BoxReader::wait_for_boxes(const SourceFrame& frame, bool needed, const std::stop_token& stop) {
  for (const auto& feed : feeds_) wait_for(*feed, frame, needed, stop);
}

void BoxReader::wait_for(BoxFeed& feed, const SourceFrame& frame, bool needed,
                         const std::stop_token& stop) {
  const bool is_live = source_.kind == SourceKind::live;
  if (is_live && !needed) return;
  const std::chrono::seconds timeout = needed && !is_live ? kTimeoutWhenNeeded : kTimeout;
  const bool has_arrived = feed.wait_for(key_of(frame), timeout, stop);
  if (stop.stop_requested()) return;
  if (has_arrived || is_live) {
    if (needed) feed.check(key_of(frame));
    if (needed) report_if_missing(feed, frame);
    return;
  }
  const std::string stall = fmt::format("no boxes have come for {} seconds, at frame {}",
                                        timeout.count(), frame.time.index + 1);
  if (needed) throw Error(stall + "; a stage with a region needs them, so check the detector");
  if (!std::exchange(has_stalled_, true)) warn_(stall + "; going on without them");
}

void BoxReader::confirm_boxes(const std::stop_token& stop) {
  if (source_.kind == SourceKind::live) return;
  for (const auto& feed : feeds_) feed->check_all(kTimeout, stop);
}

void BoxReader::report_if_missing(const BoxFeed& feed, const SourceFrame& frame) {
  if (has_missed_ || !feed.is_missing(key_of(frame))) return;
  has_missed_ = true;
  if (source_.kind == SourceKind::live && feed.is_live()) {
    return warn_(
        "the boxes are late; a stage with a region covers the whole picture while they are");
  }
  warn_(fmt::format("the boxes have no record for {}, so a stage with a region covers all of it",
                    name_of(key_of(frame))));
}

Annotations BoxReader::annotate(const SourceFrame& frame) {
  Annotations annotations =
      feeds_.empty() ? frame.annotations : feeds_.front()->annotations(key_of(frame));
  for (int place = 1; place < std::ssize(feeds_); ++place) {
    Annotations more = feeds_[place]->annotations(key_of(frame));
    move_ids_up(more.boxes, place);
    move_ids_up(more.also_hidden, place);
    std::ranges::move(more.boxes, std::back_inserter(annotations.boxes));
    std::ranges::move(more.also_hidden, std::back_inserter(annotations.also_hidden));
    annotations.boxes_missing |= more.boxes_missing;
  }
  if (!feeds_.empty())
    annotations.boxes_missing |= frame.lacks_reference || is_older_than_boxes(frame.time);
  annotations.capture_fps = capture_fps(frame.time);
  // Boxes that come with the frames, or from a file, arrive as often as the frames do.
  if (annotations.detection_fps == 0 && (!feeds_.empty() || !annotations.boxes.empty())) {
    annotations.detection_fps = annotations.capture_fps;
  }
  forward_warnings();
  return annotations;
}

// Frames that arrive in a burst are older than a live detector's newest boxes, which do not fit
// them.
bool BoxReader::is_older_than_boxes(const FrameTime& time) {
  if (!source_.is_buffered || std::ranges::none_of(feeds_, &BoxFeed::is_live)) return false;
  constexpr Seconds kDriftPerFrame{0.001};  // Between the stream's clock and ours.
  const Seconds delay = Clock::now().time_since_epoch() - Seconds(time.seconds());
  least_delay_ = std::min(delay, least_delay_.value_or(delay) + kDriftPerFrame);
  return delay - *least_delay_ > kMaxBoxAge;
}

void BoxReader::source_ended() {
  if (std::exchange(has_ended_, true)) return;
  forward_warnings();
  for (const auto& feed : feeds_) {
    if (const std::string mismatch = feed->mismatch(); !mismatch.empty()) warn_(mismatch);
  }
}

// A clip reports its nominal rate, not the measured one, so that exports are reproducible.
float BoxReader::capture_fps(const FrameTime& time) {
  if (source_.kind != SourceKind::live) {
    return source_.rate.denominator > 0 ? static_cast<float>(source_.rate.value()) : 0;
  }
  captures_.tick(time.captured);
  return static_cast<float>(captures_.per_second(time.captured));
}

void BoxReader::forward_warnings() {
  for (const auto& feed : feeds_) {
    for (const std::string& warning : feed->take_warnings()) warn_(warning);
  }
}

}  // namespace filterscope
