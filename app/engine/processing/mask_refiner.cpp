#include "engine/processing/mask_refiner.hpp"

#include <utility>

namespace filterscope {

Mask MaskRefiner::mask_of(const Frame& frame, bool is_mirrored,
                          const std::function<Segmentation()>& segment) {
  const Continuity::Step step = continuity_.see(frame);
  if (step == Continuity::Step::discontinuity ||
      (step == Continuity::Step::next && frame.stands_alone()) ||
      (last_ && last_->is_mirrored != is_mirrored))
    last_.reset();
  if (!last_ || step != Continuity::Step::same) {
    // After a failure, there is no mask to go on from.
    const std::optional<Refined> earlier = std::exchange(last_, std::nullopt);
    const Segmentation found = segment();
    const Size size = found.picture->size();
    Refined refined{{backend_, size}, {backend_, MaskRefinement::grid_of(size)}, is_mirrored};
    queue_.dispatch([&](auto& context) {
      refine_mask(found.picture->view(), found.probability.view(),
                  earlier ? earlier->views() : RefinedMask{}, refined.views(), context);
    });
    queue_.finish();
    last_ = std::move(refined);
  }
  return {last_->mask.view(), last_->mask.owner()};
}

}  // namespace filterscope
