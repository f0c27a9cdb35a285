#include "engine/playback/player.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "engine/reading/frame_numbering.hpp"

namespace filterscope {

void Player::set_playing(bool playing) {
  status_.playing = autoplays_ = playing;
  if (playing && is_at_end_ && !cursor_.seek_to) rewind();
}

void Player::seek(std::int64_t index) {
  if (can_seek()) cursor_.seek_to = cursor_.position = std::max<std::int64_t>(index, 0);
  cursor_.seeks_part = false;
}

void Player::rewind() {
  seek(0);
  cursor_.seeks_part = cursor_.seek_to.has_value();
}

// Whether playing on would pass the end of the input's part.
bool Player::leaves_part() const {
  if (!can_seek() || !status_.playing || cursor_.steps > 0 || !cursor_.ahead || !cursor_.passed ||
      !cursor_.has_played)
    return false;
  const auto is_past = [&](const FrameTime& time) {
    return filters_.input().part.ends_before(time.seconds() - status_.source->start_seconds);
  };
  return is_past(cursor_.ahead->time) && !is_past(*cursor_.passed);
}

void Player::step(int frames) {
  set_playing(false);
  if (can_seek()) return seek(cursor_.position + frames);
  if (status_.source && frames > 0) cursor_.steps += frames;
}

void Player::set_virtual_camera(std::shared_ptr<VirtualCameraFeed> feed) {
  virtual_camera_ = std::move(feed);
  if (virtual_camera_) filters_.invalidate();  // So that it gets a paused picture too.
}

void Player::stop_recording() {
  if (records_every_frame()) recording_->writer().abandon();
  if (recording_) std::exchange(recording_, nullptr)->writer().end();
}

void Player::on_recording_ended(const Recording* ended) {
  if (recording_.get() == ended) recording_.reset();
}

void Player::begin_opening(std::string name) {
  status_.opening = std::move(name);
  autoplays_ = true;
}

void Player::end_opening(const std::stop_token& superseded) {
  if (!superseded.stop_requested()) status_.opening.clear();
}

void Player::attach_source(SourceInfo source, std::shared_ptr<Channel<ReadRequest>> requests) {
  status_.source = std::move(source);
  status_.interruption.clear();
  status_.playing = autoplays_;
  cursor_ = {.requests = std::move(requests), .steps = 1};
  is_at_end_ = false;
  if (filters_.input().part.start > 0) rewind();
}

void Player::detach_source() {
  if (records_every_frame()) stop_recording();
  status_.source.reset();
  status_.interruption.clear();
  filters_.next_frame().reset();
  cursor_ = {};
}

FramePlan Player::frame_use() const {
  return {is(SourceKind::live) && !wants_frame(), has_regions(filters_.pipeline()),
          recording_ ? std::optional(recording_->timing()) : std::nullopt,
          recording_ || virtual_camera_};
}

void Player::on_frame(Frame frame, bool waits_for_room) {
  cursor_.is_reading = false;
  cursor_.waits_for_room = waits_for_room;
  if (is(SourceKind::still)) cursor_.still = frame;
  hold(std::move(frame));
  if (!std::exchange(cursor_.is_seeking, false)) return;
  cursor_.zero = Clock::now() - cursor_.ahead_at;
  pass_on();
}

void Player::on_skipped() {
  cursor_.is_reading = cursor_.is_seeking = false;
  skip();
}

void Player::on_end(SourceEnd end) {
  cursor_.is_reading = cursor_.is_seeking = false;
  cursor_.end = std::move(end);
}

void Player::on_failure(const std::string& reason) {
  report_error_(reason);
  if (records_every_frame()) recording_->writer().abandon();
  on_end({});
  halt();
}

void Player::on_device_lost(std::string reason) {
  if (status_.device_lost.empty()) status_.device_lost = std::move(reason);
  status_.playing = false;
}

EngineStatus Player::status() const {
  EngineStatus status = status_;
  status.input = filters_.input();
  status.scan = filters_.scan();
  const bool awaits_frame =
      frames_left_ != 0 && (cursor_.seek_to || cursor_.steps > 0) && status.interruption.empty();
  status.busy = awaits_frame || filters_.is_busy();
  status.finished = (is_at_end_ || frames_left_ == 0) && !status.busy;
  if (status.source) status.source->seekable = can_seek();
  return status;
}

Clock::time_point Player::advance() {
  std::optional<Clock::time_point> due = advance_cursor();
  if (start_job()) due = advance_cursor();  // The job may have made room for a frame.
  return due.value_or(Clock::now() + std::chrono::hours(1));
}

std::optional<Clock::time_point> Player::advance_cursor() {
  if (!cursor_.requests || cursor_.is_reading) return std::nullopt;
  follow_scan();
  if (cursor_.seek_to) jump_to(*std::exchange(cursor_.seek_to, std::nullopt));
  if (leaves_part() && is_ready_for_frame()) {
    cursor_.ahead.reset();
    cursor_.end.emplace();
  }
  if (!cursor_.ahead && cursor_.end && is_ready_for_frame()) loop_or_halt();
  if (cursor_.ahead && !is(SourceKind::live)) {
    if (const auto due = pass_on_when_due()) return due;
  } else if (cursor_.ahead && !(cursor_.waits_for_room && filters_.next_frame())) {
    pass_on();
  }
  if (!cursor_.ahead && !cursor_.end && !cursor_.is_reading) read(std::nullopt);
  return std::nullopt;
}

bool Player::start_job() {
  std::optional<FilterJob> job = filters_.begin_job(status_.playing);
  if (!job) return false;
  if (job->frame) {
    job->recording = recording_;
    if (frames_left_ && --*frames_left_ == 0) status_.playing = false;
  }
  job->is_live = is(SourceKind::live);
  // A paused camera leaves the card up, even while its last frame is filtered again.
  if (job->frame || !job->is_live) job->virtual_camera = virtual_camera_;
  job->settings.writes_file = frames_left_ || records_every_frame();
  job->settings.is_kept = job->settings.writes_file || job->virtual_camera;
  // While playing, use the latest detections; while paused or writing, wait for this frame's.
  // A live picture that hides something waits too, since no scan will cover what is new in it.
  job->waits_for_detector = job->recording || job->virtual_camera || !status_.playing ||
                            is(SourceKind::still) ||
                            (job->is_live && has_regions(filters_.pipeline()));
  jobs_.push(std::move(*job));
  return true;
}

void Player::read(std::optional<std::int64_t> seek_to) {
  if (seek_to) {
    cursor_.ahead.reset();
    cursor_.end.reset();
    cursor_.is_discontinuous = true;
  }
  cursor_.is_reading = true;
  const SourceSettings& input = filters_.input();
  cursor_.requests->push(
      {seek_to, input.tracks, std::exchange(cursor_.seeks_part, false) ? input.part.start : 0});
}

// A scan that has come since a frame was read may give it another number.
void Player::follow_scan() {
  const ClipTracks* const scanned = filters_.input().tracks.get();
  if (cursor_.ahead) renumber(cursor_.ahead->time, scanned);
  if (!cursor_.passed || cursor_.seek_to) return;
  const std::int64_t before = cursor_.passed->index;
  renumber(*cursor_.passed, scanned);
  if (cursor_.passed->index != before) seek(cursor_.passed->index);
}

void Player::jump_to(std::int64_t index) {
  cursor_.steps = 1;
  is_at_end_ = false;
  cursor_.is_seeking = cursor_.seeks_part || !cursor_.ahead || cursor_.ahead->time.index != index;
  if (cursor_.is_seeking) return read(index);
  cursor_.zero = Clock::now() - cursor_.ahead_at;
  pass_on();
}

void Player::hold(Frame frame) {
  const bool is_discontinuous = std::exchange(cursor_.is_discontinuous, false);
  if (is_discontinuous) ++segment_;
  frame.segment = segment_;
  cursor_.ahead_at =
      std::chrono::round<Clock::duration>(cursor_.timeline.place(frame.time, is_discontinuous));
  cursor_.ahead = std::move(frame);
}

// Returns the frame's time if that is all that it waits for.
std::optional<Clock::time_point> Player::pass_on_when_due() {
  if (!is_ready_for_frame()) return std::nullopt;
  // Playback catches up after a frame that is a little late. After a pause or a slow filter the
  // clock moves instead, so that the frames that follow do not rush.
  constexpr Seconds kSlack{0.05};
  const Clock::time_point now = Clock::now(), due = cursor_.zero + cursor_.ahead_at;
  if (cursor_.steps == 0 && now < due) return due;
  if (cursor_.steps > 0 || now - due > kSlack) cursor_.zero = now - cursor_.ahead_at;
  pass_on();
  return std::nullopt;
}

void Player::pass_on() {
  if (!wants_frame()) return skip();
  std::optional<Frame>& next = filters_.next_frame();
  if (next) {
    cursor_.ahead->replace(std::move(*next));
    if (is(SourceKind::live)) count_dropped();
  }
  next = std::exchange(cursor_.ahead, std::nullopt);
  cursor_.passed = next->time;
  if (!cursor_.seek_to) cursor_.position = next->time.index;
  cursor_.steps = std::max(cursor_.steps - 1, 0);
  cursor_.has_played = true;
  status_.interruption.clear();
  status_.source->size = next->image->size();
}

// A live source is read even while paused, so that its next frame is a fresh one.
void Player::skip() {
  status_.interruption.clear();
  cursor_.steps = 0;
  cursor_.ahead.reset();
  cursor_.is_discontinuous = true;
}

void Player::loop_or_halt() {
  if (records_every_frame() && has_regions(filters_.pipeline())) {
    try {
      recording_->confirm_regions(filters_.input().has_only_read_boxes());
    } catch (const Error& error) {
      return on_failure(error.what());
    }
  }
  const bool is_seekable = status_.source->seekable;
  const bool loops = cursor_.still ? frames_left_.has_value()
                                   : is_seekable && status_.looping && cursor_.has_played;
  if (records_every_frame() || (recording_ && !loops && !is_seekable)) {
    std::exchange(recording_, nullptr)->writer().end(std::move(cursor_.end->audio));
  }
  if (!loops) return halt();
  cursor_.is_discontinuous = true;
  cursor_.has_played = false;
  cursor_.seeks_part = !cursor_.still;
  cursor_.still ? hold(*cursor_.still) : read(0);
}

void Player::halt() {
  is_at_end_ = true;
  status_.playing = false;
  cursor_.steps = 0;
}

}  // namespace filterscope
