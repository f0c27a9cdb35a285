#include "backend/cuda/launch_log.hpp"

#include <span>
#include <utility>

#include "kernels/cuda/device.hpp"

namespace filterscope {
namespace {

KernelLaunch::Extent extent_of(dim3 size) {
  return {static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z)};
}

float occupancy_of(const Launch& launch, const Footprint& footprint) {
  const int threads = round_up(launch.block_threads(), device_attribute(cudaDevAttrWarpSize));
  return static_cast<float>(footprint.resident_blocks * threads) /
         device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
}

}  // namespace

void LaunchLog::begin(const Launch& launch, const Footprint& footprint, std::size_t marks,
                      Stream stream) {
  if (count_ == entries_.size()) entries_.emplace_back();
  Entry& entry = entries_[count_];
  entry.marks = marks;
  entry.launch = {.name = std::string(launch.name),
                  .grid = extent_of(launch.grid),
                  .block = extent_of(launch.block),
                  .registers = footprint.registers,
                  .shared_bytes = footprint.static_shared_bytes + launch.shared_bytes,
                  .occupancy = occupancy_of(launch, footprint),
                  .bytes = launch.traffic.bytes};
  check_cuda(cudaEventRecord(entry.start.get(), stream));
}

void LaunchLog::end(Stream stream) {
  check_cuda(cudaEventRecord(entries_[count_++].stop.get(), stream));
}

std::vector<std::vector<KernelLaunch>> LaunchLog::take(std::size_t spans) {
  std::vector<std::vector<KernelLaunch>> launches(spans);
  for (Entry& entry : std::span(entries_).first(std::exchange(count_, 0))) {
    if (entry.marks == 0 || entry.marks > spans) continue;
    check_cuda(
        cudaEventElapsedTime(&entry.launch.milliseconds, entry.start.get(), entry.stop.get()));
    launches[entry.marks - 1].push_back(std::move(entry.launch));
  }
  return launches;
}

}  // namespace filterscope
