#pragma once

#include <optional>
#include <variant>

#include "filterscope/filters.hpp"

namespace filterscope {

// What Filters needs from the CPU or from CUDA.
class Filters::Device {
 public:
  virtual ~Device() = default;

  virtual std::variant<CpuContext*, CudaContext*> context() = 0;
  // Aligned memory for copies of the caller's pixels. The next call reuses it.
  virtual std::byte* staging(std::size_t bytes) = 0;
  // Touches no byte between the rows.
  virtual void copy(ConstByteView from, ByteView to) = 0;

  std::optional<BlurTaps> taps;  // Of the last blur.
};

// Only in a build with CUDA.
std::unique_ptr<Filters::Device> make_cuda_filters_device(Stream stream);

}  // namespace filterscope
