#include "engine/playback/filter_scheduler.hpp"

namespace filterscope {

void FilterScheduler::set_pipeline(Pipeline pipeline, PreviewOptions preview) {
  // Trials with older values run to their end, or none would finish while a slider is dragged.
  const std::optional<Trials>&old = preview_.trials, &now = preview.trials;
  if (old && !(now && now->stage == old->stage && now->baseline == old->baseline)) {
    cancel_trials_.request_stop();
  }
  pipeline_ = std::move(pipeline);
  preview_ = std::move(preview);
  invalidate();
}

void FilterScheduler::revert_detector(const std::string& failed, const std::string& working) {
  std::string& chosen = opened_.input.detection.detector;
  if (chosen == failed) chosen = working;
}

std::optional<FilterJob> FilterScheduler::begin_job(bool is_playing) {
  const bool has_work = next_frame_ || is_stale_ || (has_late_boxes_ && latest_ && !is_playing);
  if (activity_ != Activity::idle || !has_work) return std::nullopt;
  activity_ = next_frame_ ? Activity::filtering : Activity::refiltering;
  is_stale_ = has_late_boxes_ = false;
  FilterJob job{std::exchange(next_frame_, std::nullopt),
                {pipeline_, opened_.input, opened_.reference, preview_},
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
