#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "core/error.hpp"
#include "detect/detector.hpp"

namespace filterscope {

// Loads a detector and runs it, on a thread of its own. One other thread calls it.
class DetectorThread {
 public:
  struct Request {
    Frame frame;
    Detection settings;
    std::int64_t generation = 0;  // Changes at each discontinuity.
  };
  struct Result {
    Annotations found;
    std::int64_t index = 0;
    std::int64_t generation = 0;
  };

  // The frame has no boxes yet, so it must not be written.
  struct Cancelled : Error {
    Cancelled() : Error("stopped while detecting") {}
  };

  // `on_late_boxes` is called when there is a result or a failure that nobody waits for.
  DetectorThread(Backend& backend, Detection settings, Note note,
                 std::function<void()> on_late_boxes);

  // Replaces a request that the thread has not started.
  void submit(Request request);
  // The newest result that was not taken yet. Both throw Error once the detector has failed.
  std::optional<Result> take();
  // The same, once every request is done. Throws Cancelled after a stop.
  std::optional<Result> wait_and_take(const std::stop_token& stop);

 private:
  void run(Detector& detector, Backend& backend, const std::stop_token& stop);
  void publish(std::optional<Result> result, std::string failure);

  std::function<void()> on_late_boxes_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Request> request_;
  std::optional<Result> result_;
  std::string failure_;
  bool is_working_ = false;
  bool is_awaited_ = false;
  std::jthread thread_;
};

}  // namespace filterscope
