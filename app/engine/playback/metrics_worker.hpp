#pragma once

#include "engine/playback/playback_thread.hpp"

namespace filterscope {

FrameMetrics measure_frame(Meter& meter, const ProcessedFrame& frame, const std::stop_token& stop);

// The thread that measures the newest frame that it has time for. It has a Queue of its own, so no
// frame waits for it.
class MetricsWorker {
 public:
  MetricsWorker(Backend& backend, PlaybackThread& control, FramesToMeasure& frames);

 private:
  void measure(const std::shared_ptr<const ProcessedFrame>& frame, const std::stop_token& stop);

  PlaybackThread& control_;
  Meter meter_;
  std::string last_failure_;
  std::jthread thread_;
};

}  // namespace filterscope
