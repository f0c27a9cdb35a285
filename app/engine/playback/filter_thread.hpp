#pragma once

#include "engine/playback/playback_thread.hpp"

namespace filterscope {

// The thread that runs the window's Processor for each FilterJob, and records the result.
class FilterThread {
 public:
  FilterThread(Backend& backend, PlaybackThread& control, Channel<FilterJob>& jobs);

 private:
  void run(FilterJob job, const std::stop_token& stop);
  // Returns whether they were found.
  bool find_boxes(const FilterJob& job, const Frame& frame, const std::stop_token& stop);

  PlaybackThread& control_;
  Processor processor_;
  Frame current_;                                // With the boxes that it came with.
  std::optional<std::string> working_detector_;  // The last that answered; empty for none.
  std::string detector_failure_;                 // Of the frame before.
  std::string filter_failure_;
  std::jthread thread_;
};

}  // namespace filterscope
