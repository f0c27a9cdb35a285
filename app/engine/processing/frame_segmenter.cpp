#include "engine/processing/frame_segmenter.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "detect/inference/person_segmenter.hpp"
#include "kernels/resample.hpp"

namespace filterscope {

Segmentation FrameSegmenter::segment(std::shared_ptr<const Image> image, PersonSegmenter& network) {
  image = converter_.to_8_bit_srgb(std::move(image), queue_);
  return {image, network.segment(image->view(), gain_for(*image))};
}

// The network finds no one in a dark picture, so its copy is brightened.
float FrameSegmenter::gain_for(const Image& image) {
  constexpr Size kGrid{32, 24};
  constexpr float kBrightEnough = 170, kMostGain = 12;
  const std::shared_ptr<Image> samples = backend_.acquire(kGrid);
  queue_.dispatch(
      [&](auto& context) { resample_nearest(image.view(), {}, samples->view(), context); });
  const std::shared_ptr<const Image> on_host = queue_.to_host(samples);
  std::vector<int> levels;
  for (int y = 0; y < kGrid.height; ++y) {
    for (const Rgba p : std::span(on_host->view().row(y), kGrid.width))
      levels.push_back(std::max({p.r, p.g, p.b}));
  }
  const auto bright = levels.begin() + std::ssize(levels) * 95 / 100;
  std::ranges::nth_element(levels, bright);
  return std::clamp(kBrightEnough / static_cast<float>(*bright + 1), 1.0F, kMostGain);
}

}  // namespace filterscope
