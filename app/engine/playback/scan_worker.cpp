#include "engine/playback/scan_worker.hpp"

namespace filterscope {

ScanWorker::ScanWorker(ClipScanner& scanner, PlaybackThread& control, Channel<ScanJob>& jobs)
    : scanner_(scanner),
      control_(control),
      thread_(start_worker(jobs, std::bind_front(&ScanWorker::run, this))) {}

void ScanWorker::run(ScanJob job, const std::stop_token& stop) {
  const std::stop_callback relay(stop, [&] { job.cancel.request_stop(); });
  const std::stop_token cancelled = job.cancel.get_token();
  job.request.note = control_.notifier(Notice::Level::info);
  job.request.progress = [&, shown = 0.0](const OutputProgress& progress,
                                          std::int64_t kept) mutable {
    constexpr double kSecondsBetweenUpdates = 0.2;
    if (progress.seconds - shown < kSecondsBetweenUpdates) return;
    shown = progress.seconds;
    control_.send(&FilterScheduler::on_scan_progress, cancelled, kept + progress.frames);
  };
  job.request.on_partial = [&](std::shared_ptr<const ClipTracks> tracks) {
    control_.send(&FilterScheduler::on_tracks, cancelled, std::move(tracks));
  };
  std::string failure;
  control_.attempt([&] { job.request.on_partial(scanner_.tracks_for(job.request, cancelled)); },
                   failure);
  control_.send(&FilterScheduler::on_scan_ended, cancelled);
}

}  // namespace filterscope
