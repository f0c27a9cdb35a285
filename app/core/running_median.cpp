#include "core/running_median.hpp"

#include <algorithm>

namespace filterscope {

void RunningMedian::add(float value) {
  constexpr std::size_t kMostKept = 4096;
  if (count_++ % stride_ != 0) return;
  if (kept_.size() == kMostKept) {
    for (std::size_t i = 0; i < kMostKept / 2; ++i) kept_[i] = kept_[2 * i];
    kept_.resize(kMostKept / 2);
    stride_ *= 2;
  }
  kept_.push_back(value);
}

double RunningMedian::value() const {
  if (kept_.empty()) return 0;
  std::vector<float> values = kept_;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace filterscope
