#include "engine/processing/person_masker.hpp"

#include <algorithm>

#include "detect/inference/person_segmenter.hpp"
#include "filterscope/error.hpp"
#include "kernels/resample.hpp"

namespace filterscope {

PersonMasker::PersonMasker(Backend& backend, std::string model, Note note,
                           std::function<void()> on_ready, std::shared_ptr<PersonSegmenter> opened)
    : backend_(backend),
      model_(std::move(model)),
      converter_(backend),
      queue_(backend.make_queue()) {
  std::packaged_task open(
      [this, note = std::move(note), opened = std::move(opened)](const std::stop_token& stop) {
        return opened ? opened : std::make_shared<PersonSegmenter>(model_, backend_, note, stop);
      });
  segmenter_ = open.get_future();
  opener_ = std::jthread([open = std::move(open),
                          on_ready = std::move(on_ready)](const std::stop_token& stop) mutable {
    open(stop);
    if (on_ready && !stop.stop_requested()) on_ready();
  });
}

void PersonMasker::add_mask(Frame& frame, bool is_mirrored, bool waits,
                            const std::stop_token& stop) {
  if (!waits && segmenter_.wait_for(Seconds::zero()) != std::future_status::ready) return;
  try {
    const std::stop_callback relay(stop, [&] { opener_.request_stop(); });
    PersonSegmenter& segmenter = *segmenter_.get();
    const Continuity::Step step = continuity_.see(frame);
    if (step == Continuity::Step::discontinuity ||
        (step == Continuity::Step::next && frame.stands_alone()) ||
        (last_ && last_->is_mirrored != is_mirrored))
      last_.reset();
    if (!last_ || step != Continuity::Step::same) last_ = refine(frame, segmenter, is_mirrored);
    frame.person = {last_->mask.view(), last_->mask.owner()};
  } catch (const DeviceLost&) {
    throw;
  } catch (const Error& error) {
    last_.reset();
    has_failed_ = true;
    frame.person_problem = error.what();
  }
}

// The network finds no one in a dark picture, so its copy is brightened.
float PersonMasker::gain_for(const Image& image) {
  constexpr Size kGrid{32, 24};
  constexpr float kBrightEnough = 170, kMostGain = 12;
  const std::shared_ptr<Image> samples = backend_.acquire(kGrid);
  queue_->dispatch(
      [&](auto& context) { resample_nearest(image.view(), {}, samples->view(), context); });
  const std::shared_ptr<const Image> on_host = queue_->to_host(samples);
  std::vector<int> levels;
  for (int y = 0; y < kGrid.height; ++y) {
    for (const Rgba p : std::span(on_host->view().row(y), kGrid.width))
      levels.push_back(std::max({p.r, p.g, p.b}));
  }
  const auto bright = levels.begin() + std::ssize(levels) * 95 / 100;
  std::ranges::nth_element(levels, bright);
  return std::clamp(kBrightEnough / static_cast<float>(*bright + 1), 1.0F, kMostGain);
}

PersonMasker::Refined PersonMasker::refine(const Frame& frame, PersonSegmenter& segmenter,
                                           bool is_mirrored) {
  const std::shared_ptr<const Image> image = converter_.to_8_bit_srgb(frame.image, *queue_);
  const Plane<float> probability = segmenter.segment(image->view(), gain_for(*image));
  Refined refined{
      {backend_, image->size()}, {backend_, MaskRefinement::grid_of(image->size())}, is_mirrored};
  queue_->dispatch([&](auto& context) {
    refine_mask(image->view(), probability.view(), last_ ? last_->views() : RefinedMask{},
                refined.views(), context);
  });
  queue_->finish();
  return refined;
}

}  // namespace filterscope
