#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "core/channel.hpp"

namespace filterscope {

// Answers the window's requests on a thread of its own. A request replaces any that has not begun.
template <typename Request, typename Result>
class LatestJob {
 public:
  using Work = std::function<Result(const Request&)>;
  struct Done {
    Request request;
    Result result;
  };

  // The thread calls `prepare` once, for the work that it is to do, and `wake` after each answer.
  LatestJob(std::function<Work(const std::stop_token&)> prepare, std::function<void()> wake)
      : thread_([this, prepare = std::move(prepare),
                 wake = std::move(wake)](const std::stop_token& stop) {
          const Work work = prepare(stop);
          for (std::optional<Request> request;
               (request = requests_.pop()) && !stop.stop_requested();) {
            auto done = std::make_shared<const Done>(Done{*request, work(*request)});
            {
              const std::scoped_lock lock(mutex_);
              latest_ = std::move(done);
            }
            wake();
          }
        }) {}
  ~LatestJob() {
    thread_.request_stop();
    requests_.close();
  }

  // It does nothing if this is the last request again.
  void submit(const Request& request) {
    if (std::exchange(asked_, request) != request) requests_.push_evicting(request);
  }
  const std::optional<Request>& asked() const { return asked_; }

  // Null before the first answer.
  std::shared_ptr<const Done> latest() const {
    const std::scoped_lock lock(mutex_);
    return latest_;
  }
  bool is_busy() const {
    const std::shared_ptr<const Done> done = latest();
    return asked_ && (!done || done->request != *asked_);
  }

 private:
  std::optional<Request> asked_;
  Channel<Request> requests_{1};
  mutable std::mutex mutex_;
  std::shared_ptr<const Done> latest_;
  std::jthread thread_;  // Last, so that it ends first.
};

}  // namespace filterscope
