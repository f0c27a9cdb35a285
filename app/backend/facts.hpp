// What a back end tells people about its processor and its kernels.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace filterscope {

struct GpuFacts {
  struct Version {
    int major = 0;
    int minor = 0;
  };

  Version compute_capability;
  int multiprocessors = 0;
  std::size_t total_bytes = 0;
  std::size_t free_bytes = 0;
  double peak_gigabytes_per_second = 0;  // From the memory's clock and width.
  int copy_engines = 0;
  Version driver;  // The newest CUDA that it supports.
  Version runtime;
};

struct DeviceFacts {
  std::string name;
  std::optional<GpuFacts> gpu;
  int cpu_threads = 0;
  std::string cpu_vectors;  // The instruction set that the CPU kernels use: "AVX2".
};

// A label and a value for each fact but the name.
std::vector<std::pair<std::string, std::string>> describe(const DeviceFacts& facts);

// One launch of a CUDA kernel.
struct KernelLaunch {
  using Extent = std::array<int, 3>;

  double gigabytes_per_second() const { return milliseconds > 0 ? bytes / milliseconds / 1e6 : 0; }

  std::string name;
  Extent grid{};
  Extent block{};
  int registers = 0;             // Of a thread.
  std::size_t shared_bytes = 0;  // Of a block, static and dynamic.
  float occupancy = 0;  // The share of a multiprocessor's warps that its limits let it fill.
  double bytes = 0;     // That it must read and write.
  float milliseconds = 0;
};

// "15x135", with no trailing 1.
std::string describe(const KernelLaunch::Extent& extent);

}  // namespace filterscope
