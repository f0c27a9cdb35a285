// Error checks for CUDA's runtime. Host code includes this file too.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace filterscope {

// Throws Error, with the place and CUDA's name for the failure, unless `status` is success.
// Once a kernel has faulted, that is DeviceLost.
void check_cuda(cudaError_t status, const char* file = __builtin_FILE(),
                int line = __builtin_LINE());

// For destructors: prints the failure instead, unless the device is lost.
void warn_cuda(cudaError_t status, const char* file = __builtin_FILE(),
               int line = __builtin_LINE()) noexcept;

// What lost the device, or success if no check has seen it lost.
cudaError_t cuda_fault();

// Gives every later DeviceLost this message, unless one has been given before. Returns that
// message.
std::string explain_cuda_fault(const std::string& message);

// Follows every launch. With FILTERSCOPE_SYNC set in the environment it also waits for the kernel,
// so that a fault is reported where it happened.
void check_launch(cudaStream_t stream, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE());

}  // namespace filterscope
