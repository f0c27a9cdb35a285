#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/playback/filter_scheduler.hpp"

namespace filterscope {

// Asks the SourceReader for one frame.
struct ReadRequest {
  std::optional<std::int64_t> seek_to;
  std::shared_ptr<const ClipTracks> tracks;  // Their scan numbers the frames. May be null.
  double part_start = 0;  // If above 0, the seek is to this time from the first frame instead.
};

// What will become of the frame that the SourceReader has just decoded.
struct FramePlan {
  bool is_skipped = false;
  bool needs_boxes = false;
  std::optional<Recording::Timing> recording;
  bool is_written = false;  // To a recording or a virtual camera.
};

// Decides which frame is filtered next, and when. A clip is read one frame ahead, and that is
// passed on when its timestamp is due and the filters are free. A live source is read without
// pause, and each frame replaces one that is still waiting. It belongs to the PlaybackThread.
class Player {
 public:
  Player(FilterScheduler& filters, Channel<FilterJob>& jobs, Note report_error)
      : filters_(filters), jobs_(jobs), report_error_(std::move(report_error)) {}

  // From the Engine, which describes them.
  void limit_frames(std::int64_t frames) { frames_left_ = frames; }
  void set_playing(bool playing);
  void set_looping(bool looping) { status_.looping = looping; }
  void seek(std::int64_t index);
  void step(int frames);
  void set_virtual_camera(std::shared_ptr<VirtualCameraFeed> feed);  // Null for none.
  RunStats stats() const { return filters_.stats().stats(status_.dropped); }

  // From the BackgroundOutputs.
  void start_recording(std::shared_ptr<Recording> recording) { recording_ = std::move(recording); }
  void stop_recording();
  void on_recording_ended(const Recording* ended);

  // From the SourceLoader.
  void begin_opening(std::string name);
  void end_opening(const std::stop_token& superseded);
  void attach_source(SourceInfo source, std::shared_ptr<Channel<ReadRequest>> requests);
  void detach_source();
  void set_interruption(std::string reason) { status_.interruption = std::move(reason); }

  // From the SourceReader. Each request is answered by one of the last four.
  FramePlan frame_use() const;
  void count_dropped() { ++status_.dropped; }
  void on_frame(Frame frame, bool waits_for_room);
  void on_skipped();
  void on_end(SourceEnd end);
  void on_failure(const std::string& reason);

  void on_device_lost(std::string reason);

  // Starts whatever work can start. Returns when to call it again, if no message comes before.
  Clock::time_point advance();
  // Without the fields that change with time alone.
  EngineStatus status() const;
  const std::shared_ptr<Recording>& recording() const { return recording_; }

 private:
  // The place in the source that is attached.
  struct Cursor {
    std::shared_ptr<Channel<ReadRequest>> requests;  // Null without a source.
    bool is_reading = false;
    bool is_seeking = false;              // The frame that is being read is shown at once.
    std::optional<std::int64_t> seek_to;  // Only the newest, so a drag builds up no backlog.
    bool seeks_part = false;              // The seek is to the start of the input's part.
    std::int64_t position = 0;            // The frame last asked for or passed on.
    std::optional<FrameTime> passed;      // Of the frame last passed on.
    int steps = 0;                        // Frames to show even while paused.
    std::optional<Frame> ahead;
    bool waits_for_room = false;   // `ahead` may not replace a frame.
    std::optional<SourceEnd> end;  // What follows the last frame, once that is known.
    std::optional<Frame> still;
    bool is_discontinuous = true;
    bool has_played = false;  // Since the last rewind.
    OutputClock timeline{Seconds(0)};
    Clock::duration ahead_at{};  // On the timeline.
    Clock::time_point zero;      // The wall-clock time of the timeline's zero. A pause moves it.
  };

  bool is(SourceKind kind) const { return status_.source && status_.source->kind == kind; }
  bool wants_frame() const { return frames_left_ != 0 && (status_.playing || cursor_.steps > 0); }
  bool is_ready_for_frame() const { return wants_frame() && !filters_.has_frame_in_flight(); }
  bool records_every_frame() const {
    return recording_ && recording_->timing() == Recording::Timing::original;
  }
  bool can_seek() const {
    return status_.source && status_.source->seekable && !records_every_frame();
  }

  std::optional<Clock::time_point> advance_cursor();
  bool start_job();
  void read(std::optional<std::int64_t> seek_to);
  void follow_scan();
  void rewind();
  bool leaves_part() const;
  void jump_to(std::int64_t index);
  void hold(Frame frame);
  std::optional<Clock::time_point> pass_on_when_due();
  void pass_on();
  void skip();
  void loop_or_halt();
  void halt();

  FilterScheduler& filters_;
  Channel<FilterJob>& jobs_;
  const Note report_error_;
  EngineStatus status_{.playing = true, .looping = true};
  Cursor cursor_;
  bool is_at_end_ = false;
  bool autoplays_ = true;  // Whether the source that is being opened starts to play.
  std::uint64_t segment_ = 0;
  std::optional<std::int64_t> frames_left_;
  std::shared_ptr<Recording> recording_;
  std::shared_ptr<VirtualCameraFeed> virtual_camera_;
};

}  // namespace filterscope
