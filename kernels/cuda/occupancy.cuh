#pragma once

#include "kernels/cuda/device.hpp"

namespace filterscope {

// How many blocks of a kernel the GPU runs at once, given its limits on registers and shared
// memory.
template <typename Kernel>
int resident_blocks(Kernel kernel, int threads) {
  int each = 0;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0));
  return device_attribute(cudaDevAttrMultiProcessorCount) * each;
}

}  // namespace filterscope
