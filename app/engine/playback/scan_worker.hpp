#pragma once

#include "engine/playback/playback_thread.hpp"

namespace filterscope {

// The thread that fetches the tracks of the window's clip, and scans it when asked to.
class ScanWorker {
 public:
  ScanWorker(ClipScanner& scanner, PlaybackThread& control, Channel<ScanJob>& jobs);

 private:
  void run(ScanJob job, const std::stop_token& stop);

  ClipScanner& scanner_;
  PlaybackThread& control_;
  std::jthread thread_;
};

}  // namespace filterscope
