#pragma once

#include <cstddef>

#include "kernels/cuda/device.hpp"

namespace filterscope {

// How many blocks of a kernel the GPU runs at once, given its limits on registers and shared
// memory.
template <typename Kernel>
int resident_blocks(Kernel kernel, int threads, std::size_t shared_bytes = 0) {
  int each = 0;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes));
  return device_attribute(cudaDevAttrMultiProcessorCount) * each;
}

}  // namespace filterscope
