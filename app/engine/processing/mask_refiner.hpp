#pragma once

#include <functional>
#include <optional>

#include "engine/processing/frame_segmenter.hpp"
#include "filters/runtime/continuity.hpp"
#include "kernels/person_mask.hpp"

namespace filterscope {

// Turns each frame's segmentation into its mask, which it steadies with the mask before. It belongs
// to its queue's thread.
class MaskRefiner {
 public:
  MaskRefiner(Backend& backend, Queue& queue) : backend_(backend), queue_(queue) {}

  // It calls `segment` unless it has this frame's mask already.
  Mask mask_of(const Frame& frame, bool is_mirrored, const std::function<Segmentation()>& segment);

 private:
  struct Refined {
    Plane<std::uint8_t> mask;
    Plane<Vector4> cells;
    bool is_mirrored;

    RefinedMask views() const { return {mask.view(), cells.view()}; }
  };

  Backend& backend_;
  Queue& queue_;
  Continuity continuity_;
  std::optional<Refined> last_;
};

}  // namespace filterscope
