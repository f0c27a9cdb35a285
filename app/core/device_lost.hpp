#pragma once

#include "core/error.hpp"

namespace filterscope {

// A kernel has faulted, so every later CUDA call fails too, and only a new process can use the GPU.
// What lives on the device is lost, but can still be destroyed.
class DeviceLost : public Error {
 public:
  using Error::Error;
};

}  // namespace filterscope
