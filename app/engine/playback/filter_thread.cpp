#include "engine/playback/filter_thread.hpp"

namespace filterscope {

FilterThread::FilterThread(Backend& backend, PlaybackThread& control, Channel<FilterJob>& jobs)
    : control_(control),
      processor_(
          backend, control.notifier(Notice::Level::info),
          [&control] { control.send(&FilterScheduler::on_late_boxes); },
          [&control] { control.send(&FilterScheduler::invalidate); }),
      thread_(start_worker(jobs, std::bind_front(&FilterThread::run, this))) {}

void FilterThread::run(FilterJob job, const std::stop_token& stop) {
  if (job.frame) current_ = *job.frame;
  Frame frame = current_;
  // The boxes' source may be taken away while an output runs.
  frame.annotations.boxes_missing |=
      (job.recording || job.virtual_camera) && !job.settings.input.has_boxes();
  const bool has_boxes = find_boxes(job, frame, stop);
  ProcessedFrame result;
  const auto filter = [&] {
    processor_.filter(frame, job.settings, job.box_log.get(), result, stop);
  };
  const bool succeeded = control_.attempt(filter, filter_failure_) && has_boxes;
  if (stop.stop_requested()) return;

  // The frame is shown first, since recording it may block.
  const Frame filtered = result.after;
  control_.send(&FilterScheduler::on_filtered, std::move(result), job.recording != nullptr);
  if (job.virtual_camera && succeeded) {
    using Expiry = VirtualCamera::Expiry;
    job.virtual_camera->show(filtered, job.is_live ? Expiry::soon : Expiry::never);
  } else if (job.virtual_camera) {
    job.virtual_camera->show_card();
  }
  if (!job.recording) return;
  if (succeeded) {
    job.recording->add(filtered, job.settings.pipeline);
  } else {
    job.recording->writer().abandon();  // The unfiltered frame may show what a filter should hide.
  }
  control_.send(&FilterScheduler::end_job);
}

// If a new detector cannot be opened, the one before it is used again.
bool FilterThread::find_boxes(const FilterJob& job, const Frame& frame,
                              const std::stop_token& stop) {
  SourceSettings input = job.settings.input;
  Detection& detection = input.detection;
  const bool is_real_time = job.is_live || job.virtual_camera || !job.waits_for_detector;
  const TrackStore::Mode mode{job.frame.has_value(), job.waits_for_detector,
                              TrackStore::effort_for(job.settings.pipeline, is_real_time)};
  const auto find = [&] { processor_.tracks().update(frame, input, mode, stop); };
  if (control_.attempt(find, detector_failure_)) {
    if (processor_.tracks().is_detector_ready()) working_detector_ = detection.detector;
    return true;
  }
  if (stop.stop_requested() || !working_detector_ || working_detector_ == detection.detector)
    return false;
  control_.send(&FilterScheduler::revert_detector, detection.detector, *working_detector_);
  detection.detector = *working_detector_;
  return control_.attempt(find, detector_failure_);
}

}  // namespace filterscope
