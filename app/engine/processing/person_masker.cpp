#include "engine/processing/person_masker.hpp"

#include "detect/inference/person_segmenter.hpp"
#include "filterscope/error.hpp"

namespace filterscope {

PersonMasker::PersonMasker(Backend& backend, std::string model, Note note,
                           std::function<void()> on_ready)
    : backend_(backend),
      model_(std::move(model)),
      converter_(backend),
      queue_(backend.make_queue()) {
  std::packaged_task open([this, note = std::move(note)](const std::stop_token& stop) {
    return std::make_shared<PersonSegmenter>(model_, backend_, note, stop);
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
    // The images of a folder may be unrelated.
    if (step == Continuity::Step::discontinuity ||
        (step == Continuity::Step::next && !frame.file_name.empty()) ||
        (last_ && last_->is_mirrored != is_mirrored))
      last_.reset();
    if (!last_ || step != Continuity::Step::same) last_ = refine(frame, segmenter, is_mirrored);
    frame.person = {last_->mask.view(), last_->mask.owner()};
  } catch (const DeviceLost&) {
    throw;
  } catch (const Error& error) {
    last_.reset();
    frame.person_problem = error.what();
  }
}

PersonMasker::Refined PersonMasker::refine(const Frame& frame, PersonSegmenter& segmenter,
                                           bool is_mirrored) {
  const std::shared_ptr<const Image> image = converter_.to_8_bit_srgb(frame.image, *queue_);
  const Plane<float> probability = segmenter.segment(image->view());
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
