#pragma once

#include <cstdint>
#include <vector>

namespace filterscope {

// The median of any number of values, in bounded memory: a long series is thinned evenly.
class RunningMedian {
 public:
  void add(float value);
  double value() const;

 private:
  std::vector<float> kept_;
  std::int64_t count_ = 0;
  std::int64_t stride_ = 1;
};

}  // namespace filterscope
