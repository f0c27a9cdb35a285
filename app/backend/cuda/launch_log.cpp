#include "backend/cuda/launch_log.hpp"

#include <span>
#include <utility>

#include "kernels/cuda/device.hpp"

namespace filterscope {
namespace {

KernelLaunch::Extent extent_of(dim3 size) {
  return {static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z)};
}

float occupancy_of(const void* function, const Launch& launch) {
  const auto threads = static_cast<int>(launch.block.x * launch.block.y * launch.block.z);
  int blocks = 0;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads,
                                                           launch.shared_bytes));
  return static_cast<float>(blocks * round_up(threads, device_attribute(cudaDevAttrWarpSize))) /
         device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
}

}  // namespace

void LaunchLog::begin(const void* function, const Launch& launch, std::size_t marks,
                      Stream stream) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, function));
  if (count_ == entries_.size()) entries_.emplace_back();
  Entry& entry = entries_[count_];
  entry.marks = marks;
  entry.launch = {.name = std::string(launch.name),
                  .grid = extent_of(launch.grid),
                  .block = extent_of(launch.block),
                  .registers = attributes.numRegs,
                  .shared_bytes = attributes.sharedSizeBytes + launch.shared_bytes,
                  .occupancy = occupancy_of(function, launch),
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
