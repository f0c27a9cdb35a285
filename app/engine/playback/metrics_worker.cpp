#include "engine/playback/metrics_worker.hpp"

namespace filterscope {

FrameMetrics measure_frame(Meter& meter, const ProcessedFrame& frame, const std::stop_token& stop) {
  const std::shared_ptr<const Image> clean = frame.clean.fetch ? frame.clean.fetch(stop) : nullptr;
  const Image& first = frame.clean.noisy ? *frame.clean.noisy : *frame.before.image;
  const Image& last = *frame.shown.image;
  const Measures input = meter.measure(first, clean.get());
  return {input, &last == &first ? input : meter.measure(last, clean.get()),
          clean ? frame.clean.name : ""};
}

MetricsWorker::MetricsWorker(Backend& backend, PlaybackThread& control, FramesToMeasure& frames)
    : control_(control),
      meter_(backend),
      thread_(start_worker(frames, std::bind_front(&MetricsWorker::measure, this))) {}

void MetricsWorker::measure(const std::shared_ptr<const ProcessedFrame>& frame,
                            const std::stop_token& stop) {
  std::shared_ptr<const FrameMetrics> metrics;
  control_.attempt(
      [&] { metrics = std::make_shared<FrameMetrics>(measure_frame(meter_, *frame, stop)); },
      last_failure_);
  control_.send(&FilterScheduler::on_measured, metrics);
}

}  // namespace filterscope
