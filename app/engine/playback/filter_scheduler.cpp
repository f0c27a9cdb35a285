#include "engine/playback/filter_scheduler.hpp"

#include <algorithm>
#include <tuple>

#include "detect/scan/scan_cache.hpp"

namespace filterscope {

void FilterScheduler::set_pipeline(Pipeline pipeline, PreviewOptions preview) {
  // Trials with older values run to their end, or none would finish while a slider is dragged.
  const std::optional<VariantRequest>&old = preview_.trials, &now = preview.trials;
  if (old && !(now && now->stage == old->stage && now->baseline == old->baseline)) {
    cancel_trials_.request_stop();
  }
  pipeline_ = std::move(pipeline);
  preview_ = std::move(preview);
  invalidate();
}

void FilterScheduler::set_detection(const Detection& detection) {
  SourceSettings& input = opened_.input;
  const Detection before = std::exchange(input.detection, detection);
  if (before == detection) return;
  input.edits.spared_ids.clear();  // They may now be other people's.
  const bool is_same_scan = scan_settings(before) == scan_settings(detection);
  use_tracks(is_same_scan ? linked_ : nullptr);
  set_scanning(is_same_scan && scan_.is_running);
  invalidate();
}

void FilterScheduler::set_edits(const BoxEdits& edits) {
  const BoxEdits before = std::exchange(opened_.input.edits, edits);
  if (before == edits) return;
  const auto of_tracks = [](const BoxEdits& all) {
    return std::tie(all.tracks, all.spared_ids, all.clip);
  };
  if (of_tracks(before) != of_tracks(edits)) use_tracks(linked_);
  invalidate();
}

void FilterScheduler::set_scanning(bool is_running) {
  std::exchange(cancel_scan_, {}).request_stop();
  const SourceSettings& input = opened_.input;
  const bool has_job = scan_.is_possible && !input.detection.detector.empty();
  scan_.is_running = has_job && is_running;
  is_fetching_tracks_ = has_job && !is_running;
  if (!has_job) return;
  ScanRequest request{input.source.name, input.detection};
  if (!is_running) request.frames = 0;
  scans_.push_evicting({std::move(request), cancel_scan_});
}

OpenedInput FilterScheduler::replace_input(OpenedInput opened) {
  OpenedInput old = std::exchange(opened_, std::move(opened));
  linked_ = std::move(opened_.input.tracks);
  opened_.input.tracks = with_edits(linked_, opened_.input.edits);
  scan_ = {.is_possible = opened_.is_scannable, .frames = linked_ ? linked_->scanned_frames() : 0};
  if (!linked_) set_scanning(false);
  return old;
}

void FilterScheduler::on_scan_progress(const std::stop_token& job, std::int64_t frames) {
  if (!job.stop_requested()) scan_.frames = frames;
}

void FilterScheduler::on_tracks(const std::stop_token& job,
                                std::shared_ptr<const ClipTracks> linked) {
  if (job.stop_requested()) return;
  use_tracks(linked && linked->scanned_frames() > 0 ? std::move(linked) : nullptr);
}

void FilterScheduler::on_scan_ended(const std::stop_token& job) {
  if (!job.stop_requested()) scan_.is_running = is_fetching_tracks_ = false;
}

void FilterScheduler::use_tracks(std::shared_ptr<const ClipTracks> linked) {
  linked_ = std::move(linked);
  if (!linked_ || !scan_.is_running) scan_.frames = linked_ ? linked_->scanned_frames() : 0;
  if (linked_) scan_.frames = std::max<std::int64_t>(scan_.frames, linked_->scanned_frames());
  change(opened_.input.tracks, with_edits(linked_, opened_.input.edits));
}

void FilterScheduler::revert_detector(const std::string& failed, const std::string& working) {
  Detection detection = opened_.input.detection;
  if (detection.detector == failed) detection.detector = working;
  set_detection(detection);
}

std::optional<FilterJob> FilterScheduler::begin_job(bool is_playing) {
  const bool has_work = next_frame_ || is_stale_ || (has_late_boxes_ && latest_ && !is_playing);
  if (activity_ != Activity::idle || !has_work) return std::nullopt;
  activity_ = next_frame_ ? Activity::filtering : Activity::refiltering;
  is_stale_ = has_late_boxes_ = false;
  FilterJob job{std::exchange(next_frame_, std::nullopt),
                {pipeline_, opened_.input, opened_.reference, preview_, std::move(segmenter_)},
                opened_.box_log};
  cancel_trials_ = job.settings.trials_unwanted;
  return job;
}

void FilterScheduler::on_filtered(ProcessedFrame frame, bool is_recorded) {
  latest_ = std::make_shared<ProcessedFrame>(std::move(frame));
  bool is_measured = preview_.measures;
  if (activity_ == Activity::filtering) {
    is_measured |= samples_quality_ && is_sampled(*latest_, stats_.frames());
    rate_.tick(Clock::now());
    stats_.count_frame(latest_->stages);
  }
  if (is_measured && !to_measure_.push_evicting(latest_)) ++unmeasured_;
  if (!is_recorded) end_job();
}

void FilterScheduler::on_measured(std::shared_ptr<const FrameMetrics> metrics) {
  --unmeasured_;
  if (metrics) stats_.add_metrics(std::move(metrics));
}

}  // namespace filterscope
