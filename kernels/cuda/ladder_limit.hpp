#pragma once

#include "kernels/cuda/device.hpp"

namespace filterscope::ladder {

// The pairs of pixels that one launch may compare. It takes the naive kernel about 0.6 s, and the
// least patient desktops reset a GPU after 2 s.
inline double most_on_gpu() {
  return 1.5e9 * device_attribute(cudaDevAttrMultiProcessorCount);
}

}  // namespace filterscope::ladder
