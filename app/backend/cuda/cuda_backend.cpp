#include "backend/cuda/cuda_backend.hpp"

#include <fmt/core.h>

#include "backend/cuda/cuda_queue.hpp"
#include "backend/cuda/handles.hpp"
#include "core/error.hpp"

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

class CudaBackend final : public Backend {
 public:
  CudaBackend() : name_(first_usable_device().name) {
    check_cuda(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    check_cuda(cudaSetDevice(0));
  }

  BackendKind kind() const override { return BackendKind::cuda; }
  std::string device_name() const override { return name_; }
  std::unique_ptr<Queue> make_queue() override { return make_cuda_queue(downloads_); }
  std::shared_ptr<Image> acquire(Size size) override { return images_.acquire(size); }

 private:
  std::string name_;
  ImagePool images_{Memory::device, allocate_device};
  ImagePool downloads_{Memory::host, allocate_pinned};
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend() {
  return std::make_unique<CudaBackend>();
}

}  // namespace filterscope
