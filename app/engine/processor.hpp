#pragma once

#include <optional>
#include <string>
#include <thread>

#include "engine/board.hpp"

namespace filterscope {

// The processing thread. It filters each frame that is handed over, and the last one again whenever
// a setting changes.
class Processor {
 public:
  Processor(Backend& backend, Board& board);

 private:
  struct Job {
    Pipeline pipeline;
    bool mirror = false;
    bool is_new = false;
    std::shared_ptr<Recording> recording;
  };

  void run(const std::stop_token& stop);
  std::optional<Job> next_job(const std::stop_token& stop);
  std::optional<RunResult> filter(const Job& job);
  void publish(const Job& job, const RunResult& result);

  Backend& backend_;
  Board& board_;
  Runner runner_;
  std::unique_ptr<Queue> queue_;
  Take current_;
  std::string failure_;  // Of the frame before.
  std::jthread thread_;
};

}  // namespace filterscope
