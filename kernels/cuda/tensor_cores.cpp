#include "kernels/cuda/tensor_cores.hpp"

#include <cstdlib>

#include "kernels/cuda/check.hpp"

namespace filterscope {

bool has_tensor_cores(int major_version, std::string_view device_name) {
  return major_version > 7 || device_name.find("RTX") != std::string_view::npos ||
         device_name.starts_with("Tesla") || device_name.ends_with("T4G");
}

bool uses_tensor_cores() {
  const char* const variable = std::getenv("FILTERSCOPE_TENSOR_CORES");
  const std::string_view wish = variable != nullptr ? variable : "";
  if (wish == "0" || wish == "1") return wish == "1";
  static const bool is_there = [] {
    cudaDeviceProp device{};
    check_cuda(cudaGetDeviceProperties(&device, 0));
    return has_tensor_cores(device.major, device.name);
  }();
  return is_there;
}

}  // namespace filterscope
