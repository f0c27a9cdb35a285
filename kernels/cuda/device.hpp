#pragma once

#include "kernels/cuda/check.hpp"

namespace filterscope {

// Of the GPU in use, which is always the first.
inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, 0));
  return value;
}

}  // namespace filterscope
