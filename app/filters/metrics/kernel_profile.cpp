#include "filters/metrics/kernel_profile.hpp"

#include <algorithm>

#include "filters/runtime/files.hpp"
#include "filters/runtime/pipeline.hpp"
#include "filters/runtime/registry.hpp"
#include "kernels/noise.hpp"

namespace filterscope {
namespace {

Frame sample_frame(Backend& backend, Queue& queue, Size size) {
  Image gray(size);
  for (int y = 0; y < size.height; ++y) {
    std::fill_n(gray.view().row(y), size.width, Rgba{128, 128, 128, 255});
  }
  const std::shared_ptr<Image> clean = backend.acquire(size);
  const std::shared_ptr<Image> noisy = backend.acquire(size);
  queue.ingest(RgbaPlane{gray.view()}, *clean);
  queue.dispatch([&](auto& context) { noise(clean->view(), noisy->view(), {12}, context); });
  queue.finish();
  return {noisy, Alpha::opaque, {}, {{{0.4F, 0.4F, 0.1F, 0.2F}, {0.6F, 0.5F, 0.15F, 0.1F}}}};
}

// The first run loads the kernels, and may launch others than the rest.
std::vector<KernelLaunch> median_of(std::vector<std::vector<KernelLaunch>> runs) {
  if (runs.empty()) return {};
  std::vector<KernelLaunch> typical = runs.back();
  std::erase_if(runs, [&](const auto& run) { return run.size() != typical.size(); });
  const auto middle = runs.begin() + std::ssize(runs) / 2;
  for (std::size_t i = 0; i < typical.size(); ++i) {
    std::ranges::nth_element(runs, middle, {},
                             [i](const auto& run) { return run[i].milliseconds; });
    typical[i] = (*middle)[i];
  }
  return typical;
}

}  // namespace

std::vector<KernelProfile> profile_kernels(Backend& backend, Size size) {
  constexpr int kRuns = 15;
  const std::shared_ptr<Image> out = backend.acquire(size);
  const std::unique_ptr<Queue> queue = backend.make_queue();
  const Frame frame = sample_frame(backend, *queue, size);

  std::vector<KernelProfile> profiles;
  for (const StageType& type : stage_types()) {
    const StageConfig config(type);
    if (takes_file(config)) continue;
    const std::unique_ptr<Stage> stage = type.create();
    StageReport report;
    queue->record_launches();
    queue->mark();
    for (int i = 0; i < kRuns; ++i) {
      stage->run(
          {config, frame, frame.image.get(), out.get(), frame.alpha, *queue, backend, report, {}});
      queue->mark();
    }
    queue->finish();
    profiles.push_back({type.name, median_of(queue->take_launches())});
  }
  return profiles;
}

}  // namespace filterscope
