#include "kernels/cpu/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "kernels/buffer.hpp"

namespace filterscope {

int thread_count() {
  return tbb::this_task_arena::max_concurrency();
}

// Without isolation, a thread that waits for an inner loop can take up more of an outer one. A few
// threads could then hold all of the outer loop's items, while the others stand idle.
void run_ranges(int count, const std::function<void(int begin, int end)>& work) {
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<int>(0, count), [&](const tbb::blocked_range<int>& range) {
      work(range.begin(), range.end());
    });
  });
}

void run_until(const std::stop_token& stop, const std::function<void()>& work) {
  tbb::task_group group;
  const std::stop_callback cancel(stop, [&] { group.cancel(); });
  group.run_and_wait(work);
}

std::byte* thread_scratch_bytes(std::size_t bytes) {
  thread_local Buffer scratch;
  if (scratch.size() < bytes) scratch = Buffer::on_host(bytes);
  return scratch.data();
}

}  // namespace filterscope
