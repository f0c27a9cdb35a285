#pragma once

#include <optional>
#include <string>
#include <thread>

#include "engine/playback/player_state.hpp"
#include "engine/processing/processor.hpp"

namespace filterscope {

// Runs the window's Processor. It filters each frame that is handed over, and the last one again
// whenever a setting changes.
class FilterThread {
 public:
  FilterThread(Backend& backend, SharedPlayerState& shared);

 private:
  struct Job {
    FilterSettings settings;
    TrackStore::Mode mode;
    std::shared_ptr<BoxLog> box_log;
    std::shared_ptr<Recording> recording;
  };

  void run(const std::stop_token& stop);
  std::optional<Job> next_job(const std::stop_token& stop);
  // Returns whether all went well. If not, `result` shows as much as there is.
  bool filter(const Job& job, ProcessedFrame& result, const std::stop_token& stop);
  // Returns whether they were found.
  bool find_boxes(const Job& job, const Frame& frame, const std::stop_token& stop);
  void publish(const Job& job, ProcessedFrame result);

  SharedPlayerState& shared_;
  Processor processor_;
  Frame current_;                                // With the boxes that it came with.
  std::optional<std::string> working_detector_;  // The last that answered; empty for none.
  std::string detector_failure_;                 // Of the frame before.
  std::string filter_failure_;
  std::jthread thread_;
};

}  // namespace filterscope
