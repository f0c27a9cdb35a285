#pragma once

#include <memory>
#include <optional>

#include "engine/exporter.hpp"
#include "engine/playback/virtual_camera_feed.hpp"
#include "engine/processing/processor.hpp"
#include "engine/stats_accumulator.hpp"
#include "engine/writing/recording.hpp"

namespace filterscope {

// An input, with what was opened for it besides its source.
struct OpenedInput {
  SourceSettings input;
  BoxFeeds boxes;
  std::shared_ptr<BoxLog> box_log;
  std::shared_ptr<ReferenceReader> reference;
  bool is_scannable = false;
};

struct ScanJob {
  ScanRequest request;
  std::stop_source cancel;  // Once it is stopped, the job's results are out of date.
};

struct FilterJob {
  std::optional<Frame> frame;  // Without one, the last frame is filtered again.
  FilterSettings settings;
  std::shared_ptr<BoxLog> box_log;
  std::shared_ptr<Recording> recording;
  std::shared_ptr<VirtualCameraFeed> virtual_camera;
  bool is_live = false;
  bool waits_for_detector = false;
};

using FramesToMeasure = Channel<std::shared_ptr<const ProcessedFrame>>;

// Holds the filters' settings and results, and makes one FilterJob at a time: for a new frame, or
// for the last one when a setting has changed. It belongs to the PlaybackThread.
class FilterScheduler {
 public:
  FilterScheduler(FramesToMeasure& to_measure, Channel<ScanJob>& scans)
      : to_measure_(to_measure), scans_(scans) {}

  // From the Engine.
  void set_pipeline(Pipeline pipeline, PreviewOptions preview);
  void set_sdr(bool sdr) { change(opened_.input.sdr, sdr); }
  void set_mirror(bool mirror) { change(opened_.input.mirror, mirror); }
  void set_part(const TimeRange& part) { opened_.input.part = part; }
  void set_detection(const Detection& detection);
  void set_edits(const BoxEdits& edits);
  // Either way the tracks are fetched anew.
  void set_scanning(bool is_running);
  void refresh_tracks() { set_scanning(scan_.is_running); }
  void sample_quality() { samples_quality_ = true; }
  void adopt_segmenter(std::shared_ptr<PersonSegmenter> opened) { segmenter_ = std::move(opened); }
  // The export shares the boxes, since a pipe can be read only once.
  ExportJob export_job() const { return {opened_.input, opened_.boxes, pipeline_}; }

  // From the SourceLoader. Returns the old input, since closing that may block. The new one's
  // tracks, if it has any, are not edited yet.
  OpenedInput replace_input(OpenedInput opened);

  // From the ScanWorker, with the token of its job.
  void on_scan_progress(const std::stop_token& job, std::int64_t frames);
  void on_tracks(const std::stop_token& job, std::shared_ptr<const ClipTracks> linked);
  void on_scan_ended(const std::stop_token& job);

  // From the FilterThread and the MetricsWorker.
  void invalidate() { is_stale_ = latest_ || activity_ == Activity::filtering; }
  void on_late_boxes() { has_late_boxes_ = true; }
  void revert_detector(const std::string& failed, const std::string& working);
  // Unless the frame is still to be recorded, this also ends the job.
  void on_filtered(ProcessedFrame frame, bool is_recorded);
  void end_job() { activity_ = Activity::idle; }
  void on_measured(std::shared_ptr<const FrameMetrics> metrics);  // Null after a failure.

  // For the Player.
  std::optional<Frame>& next_frame() { return next_frame_; }
  std::optional<FilterJob> begin_job(bool is_playing);
  bool has_frame_in_flight() const { return next_frame_ || activity_ == Activity::filtering; }
  bool is_busy() const {
    return next_frame_ || activity_ != Activity::idle || is_stale_ || unmeasured_ > 0 ||
           is_fetching_tracks_;
  }

  const SourceSettings& input() const { return opened_.input; }
  const ScanStatus& scan() const { return scan_; }
  const Pipeline& pipeline() const { return pipeline_; }
  const std::shared_ptr<const ProcessedFrame>& latest() const { return latest_; }
  const RateMeter& rate() const { return rate_; }
  const StatsAccumulator& stats() const { return stats_; }

 private:
  enum class Activity : std::uint8_t { idle, filtering, refiltering };

  template <typename Value>
  void change(Value& setting, const Value& value) {
    if (std::exchange(setting, value) != value) invalidate();
  }

  void use_tracks(std::shared_ptr<const ClipTracks> linked);

  FramesToMeasure& to_measure_;
  Channel<ScanJob>& scans_;
  OpenedInput opened_;
  Pipeline pipeline_;
  PreviewOptions preview_;
  bool samples_quality_ = false;
  std::shared_ptr<PersonSegmenter> segmenter_;  // Until the first job takes it.

  std::shared_ptr<const ClipTracks> linked_;  // Before the edits.
  ScanStatus scan_;
  std::stop_source cancel_scan_;
  bool is_fetching_tracks_ = false;

  std::optional<Frame> next_frame_;
  Activity activity_ = Activity::idle;
  std::stop_source cancel_trials_;  // Of the job that is running.
  bool is_stale_ = false;           // `latest_` was made with other settings.
  bool has_late_boxes_ = false;     // A detector has finished since `latest_` was made.
  int unmeasured_ = 0;              // Frames that the MetricsWorker has yet to answer.

  std::shared_ptr<const ProcessedFrame> latest_;
  RateMeter rate_;
  StatsAccumulator stats_;
};

}  // namespace filterscope
