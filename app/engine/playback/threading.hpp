#pragma once

#include <mutex>
#include <thread>
#include <utility>

#include "core/channel.hpp"

namespace filterscope {

// A value that one thread replaces and others copy.
template <typename Value>
class Published {
 public:
  void set(Value value) {
    const std::scoped_lock lock(mutex_);
    std::swap(value_, value);
  }
  Value get() const {
    const std::scoped_lock lock(mutex_);
    return value_;
  }

 private:
  mutable std::mutex mutex_;
  Value value_;
};

// Starts a thread that calls `work(job, stop)` for each job. Stopping it closes the channel.
template <typename Job, typename Work>
std::jthread start_worker(Channel<Job>& jobs, Work work) {
  return std::jthread([&jobs, work](const std::stop_token& stop) {
    const std::stop_callback close(stop, [&] { jobs.close(); });
    while (std::optional<Job> job = jobs.pop()) {
      if (!stop.stop_requested()) work(std::move(*job), stop);
    }
  });
}

}  // namespace filterscope
