#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace filterscope::inference {

// A dimension that the model leaves open is negative.
using Shape = std::vector<std::int64_t>;

// An output of a network, which owns the values. They are empty unless they are floats.
struct Tensor {
  Shape shape;
  std::span<const float> values;
};

}  // namespace filterscope::inference
