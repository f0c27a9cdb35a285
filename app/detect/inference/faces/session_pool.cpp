#include "detect/inference/faces/session_pool.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "backend/cpu_backend.hpp"
#include "kernels/cpu/parallel.hpp"

namespace filterscope::inference {

SessionPool::SessionPool(std::filesystem::path model)
    : model_(std::move(model)), host_(make_cpu_backend()) {}

int SessionPool::most_at_once(Size input) {
  constexpr int kMostPixels = 16 * 640 * 640;
  return std::clamp(kMostPixels / (input.width * input.height), 1, thread_count());
}

void SessionPool::run(std::size_t count, int at_once, const Task& task) {
  if (std::ssize(sessions_) < at_once) sessions_.resize(at_once);
  std::atomic<std::size_t> next = 0;
  parallel_rows(at_once, [&](int worker) {
    std::unique_ptr<OnnxSession>& session = sessions_[worker];
    for (std::size_t index = next++; index < count; index = next++) {
      if (!session) session = std::make_unique<OnnxSession>(model_, *host_, 1);
      task(index, *session);
    }
  });
}

}  // namespace filterscope::inference
