#include "kernels/cuda/check.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "core/error.hpp"

namespace filterscope {

void check_cuda(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would report it again.
  if (status == cudaErrorMemoryAllocation) {
    throw Error("the GPU is out of memory; close other programs that use it, or use --backend cpu");
  }
  throw Error(fmt::format("CUDA failed at {}:{}: {} ({}); --backend cpu avoids the GPU", file, line,
                          cudaGetErrorString(status), cudaGetErrorName(status)));
}

void warn_cuda(cudaError_t status, const char* file, int line) noexcept {
  if (status == cudaSuccess || status == cudaErrorCudartUnloading) return;
  cudaGetLastError();
  std::fprintf(stderr, "filterscope: CUDA failed at %s:%d: %s\n", file, line,
               cudaGetErrorName(status));
}

void check_launch(cudaStream_t stream, const char* file, int line) {
  static const bool synchronous = std::getenv("FILTERSCOPE_SYNC") != nullptr;
  check_cuda(cudaGetLastError(), file, line);
  if (synchronous) check_cuda(cudaStreamSynchronize(stream), file, line);
}

}  // namespace filterscope
