#include "backend/cuda/cuda_backend.hpp"

#include <fmt/core.h>

#include "backend/cuda/cuda_queue.hpp"
#include "backend/cuda/handles.hpp"
#include "core/error.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/vector_set.hpp"
#include "kernels/cuda/device.hpp"

namespace filterscope {
namespace {

cudaDeviceProp first_usable_device() {
  int driver = 0;
  check_cuda(cudaDriverGetVersion(&driver));
  if (driver == 0) throw Error("no NVIDIA driver is installed");

  cudaDeviceProp device{};
  if (const cudaError_t status = cudaGetDeviceProperties(&device, 0); status != cudaSuccess) {
    cudaGetLastError();
    throw Error(cudaGetErrorString(status));
  }
  if (device.major * 10 + device.minor < 75) {
    throw Error(fmt::format("the {} has compute capability {}.{}, and 7.5 is needed", device.name,
                            device.major, device.minor));
  }
  return device;
}

GpuFacts::Version version_from(cudaError_t (*ask)(int*)) {
  int number = 0;
  check_cuda(ask(&number));
  return {number / 1000, number % 1000 / 10};
}

GpuFacts gpu_facts() {
  // Data moves on both edges of the clock.
  const double transfers_per_second = 2e3 * device_attribute(cudaDevAttrMemoryClockRate);
  GpuFacts facts{.compute_capability = {device_attribute(cudaDevAttrComputeCapabilityMajor),
                                        device_attribute(cudaDevAttrComputeCapabilityMinor)},
                 .multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount),
                 .peak_gigabytes_per_second =
                     transfers_per_second * device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8e9,
                 .copy_engines = device_attribute(cudaDevAttrAsyncEngineCount),
                 .driver = version_from(cudaDriverGetVersion),
                 .runtime = version_from(cudaRuntimeGetVersion)};
  check_cuda(cudaMemGetInfo(&facts.free_bytes, &facts.total_bytes));
  return facts;
}

class CudaBackend final : public Backend {
 public:
  CudaBackend() : name_(first_usable_device().name) {
    check_cuda(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    check_cuda(cudaSetDevice(0));
  }

  BackendKind kind() const override { return BackendKind::cuda; }
  std::string device_name() const override { return name_; }
  DeviceFacts facts() const override { return {name_, gpu_facts(), thread_count(), vector_set()}; }
  std::unique_ptr<Queue> make_queue() override { return make_cuda_queue(downloads_); }

 private:
  ImagePool& images() override { return images_; }

  std::string name_;
  ImagePool images_{Memory::device, allocate_device};
  ImagePool downloads_{Memory::host, allocate_pinned};
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend() {
  return std::make_unique<CudaBackend>();
}

}  // namespace filterscope
