#include "backend/facts.hpp"

#include <fmt/ranges.h>

namespace filterscope {

std::vector<std::pair<std::string, std::string>> describe(const DeviceFacts& facts) {
  std::vector<std::pair<std::string, std::string>> lines;
  if (const std::optional<GpuFacts>& gpu = facts.gpu) {
    const auto text = [](GpuFacts::Version v) { return fmt::format("{}.{}", v.major, v.minor); };
    lines = {{"capability", text(gpu->compute_capability)},
             {"processors", fmt::format("{} multiprocessors", gpu->multiprocessors)},
             {"memory", fmt::format("{:.1f} GiB, {:.1f} free", gpu->total_bytes / 0x1p30,
                                    gpu->free_bytes / 0x1p30)},
             {"bandwidth", fmt::format("{:.0f} GB/s at most", gpu->peak_gigabytes_per_second)},
             {"copy engines", std::to_string(gpu->copy_engines)},
             {"driver", "CUDA " + text(gpu->driver)},
             {"runtime", "CUDA " + text(gpu->runtime)}};
  }
  lines.emplace_back("CPU threads", std::to_string(facts.cpu_threads));
  lines.emplace_back("CPU vectors", facts.cpu_vectors);
  return lines;
}

std::string describe(const KernelLaunch::Extent& extent) {
  const int used = extent[2] > 1 ? 3 : extent[1] > 1 ? 2 : 1;
  return fmt::format("{}", fmt::join(extent.begin(), extent.begin() + used, "x"));
}

}  // namespace filterscope
