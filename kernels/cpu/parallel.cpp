#include "kernels/cpu/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

namespace filterscope {

void parallel_ranges(int count, const std::function<void(int begin, int end)>& work) {
  tbb::parallel_for(tbb::blocked_range<int>(0, count), [&](const tbb::blocked_range<int>& range) {
    work(range.begin(), range.end());
  });
}

}  // namespace filterscope
