#include "engine/playback/filter_thread.hpp"

#include <utility>

#include "engine/playback/metrics_worker.hpp"

namespace filterscope {

FilterThread::FilterThread(Backend& backend, SharedPlayerState& shared)
    : shared_(shared),
      processor_(
          backend, [&shared](const std::string& text) { shared.notify(Notice::Level::info, text); },
          [&shared] { shared.lock()->has_late_boxes = true; },
          [&shared] { shared.lock()->invalidate(); }),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void FilterThread::run(const std::stop_token& stop) {
  while (const std::optional<Job> job = next_job(stop)) {
    ProcessedFrame result;
    const bool is_good = filter(*job, result, stop);
    if (stop.stop_requested()) return;
    const Frame after = result.after;
    publish(*job, std::move(result));

    if (job->recording && is_good) {
      job->recording->add(after, job->settings.pipeline);
    } else if (job->recording) {
      // The window goes on with the unfiltered picture, but that may show what a filter hid.
      job->recording->writer().abandon();
    }
    {
      const auto state = shared_.lock();
      state->filtering = state->recomputing = false;
    }
    shared_.wake();
  }
}

std::optional<FilterThread::Job> FilterThread::next_job(const std::stop_token& stop) {
  auto state = shared_.lock();
  const auto has_work = [&] {
    return state->waiting || state->stale ||
           (state->has_late_boxes && state->latest && !state->status.playing);
  };
  if (!state.wait(stop, has_work)) return std::nullopt;

  state->stale = state->has_late_boxes = false;
  Job job{{state->pipeline, state->status.input, state->reference, state->preview},
          {.is_new = state->waiting.has_value()},
          state->box_log};
  if (job.mode.is_new) {
    current_ = *std::exchange(state->waiting, std::nullopt);
    job.recording = state->recording;
    if (state->frames_left && --*state->frames_left == 0) state->status.playing = false;
  }
  state->trials_unwanted = job.settings.trials_unwanted;
  job.settings.is_kept = state->frames_left || state->records_every_frame();
  // While playing, use the latest detections; while paused or recording, wait for this frame's.
  const bool is_still = state->status.source && state->status.source->kind == SourceKind::still;
  job.mode.waits = job.recording || !state->status.playing || is_still;
  state->filtering = job.mode.is_new;
  state->recomputing = !job.mode.is_new;
  return job;
}

bool FilterThread::filter(const Job& job, ProcessedFrame& result, const std::stop_token& stop) {
  Frame frame = current_;
  // The boxes' source may be taken away while a recording runs.
  frame.annotations.boxes_missing |= job.recording && !job.settings.input.has_boxes();
  const bool has_boxes = find_boxes(job, frame, stop);
  const auto run_stages = [&] {
    processor_.filter(frame, job.settings, job.box_log.get(), result, stop);
  };
  return shared_.attempt(run_stages, filter_failure_) && has_boxes;
}

// If a new detector cannot be opened, the one before it is used again.
bool FilterThread::find_boxes(const Job& job, const Frame& frame, const std::stop_token& stop) {
  Detection detection = job.settings.input.detection;
  const auto find = [&] { processor_.tracks().update(frame, detection, job.mode, stop); };
  if (shared_.attempt(find, detector_failure_)) {
    if (processor_.tracks().is_detector_ready()) working_detector_ = detection.detector;
    return true;
  }
  if (stop.stop_requested() || working_detector_.value_or(detection.detector) == detection.detector)
    return false;
  {
    const auto state = shared_.lock();
    std::string& chosen = state->status.input.detection.detector;
    if (chosen == detection.detector) chosen = *working_detector_;
  }
  detection.detector = *working_detector_;
  return shared_.attempt(find, detector_failure_);
}

void FilterThread::publish(const Job& job, ProcessedFrame result) {
  {
    const auto state = shared_.lock();
    const bool is_measured =
        job.settings.preview.measures ||
        (state->samples_quality && job.mode.is_new && is_sampled(result, state->stats.frames()));
    if (job.mode.is_new) {
      state->rate.tick(Clock::now());
      state->stats.count_frame(result.stages);
    }
    state->latest = std::make_shared<ProcessedFrame>(std::move(result));
    if (is_measured) state->to_measure = state->latest;
  }
  if (job.recording) shared_.wake();  // Show the frame now, since encoding it may block.
}

}  // namespace filterscope
