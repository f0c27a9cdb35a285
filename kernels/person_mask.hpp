// Refines a network's coarse idea of where the person is, against the picture itself.
//
// It is He and Sun's fast guided filter. On a coarse grid, each window fits the probability as a
// linear function of colour. Each pixel then applies the mean of those functions to its own colour,
// so the mask takes its edges from the picture. Where the picture is still, the mask moves only
// part of the way from the last one, which stops flicker; where it has changed, all the way.
#pragma once

#include <algorithm>

#include "kernels/region.hpp"
#include "kernels/vector4.hpp"

namespace filterscope {

struct MaskRefinement {
  static constexpr int kRadius = 3;  // Of a window, in cells.
  static constexpr float kColourNoise =
      4e-4F;                                 // A variance of colour, from 0 to 1, that is no edge.
  static constexpr float kSteepness = 2.5F;  // Of the mask, where the fit passes one half.
  static constexpr float kStillRate = 0.3F;  // The part of the way that a still mask moves.
  // In a still cell, a doubtful mask ignores this much of a change. A sure one ignores none.
  static constexpr float kSlack = 110;
  // A cell is still if it changes by less than the first, in levels, and moves if by the second.
  static constexpr float kStill = 2.5F, kMoving = 7;

  // Pixels a side.
  static int cell_side(Size picture) {
    return std::max((std::min(picture.width, picture.height) + 60) / 120, 1);
  }
  static Size grid_of(Size picture) {
    return {ceil_div(picture.width, cell_side(picture)),
            ceil_div(picture.height, cell_side(picture))};
  }
};

// What one frame leaves for the next.
struct RefinedMask {
  MaskView mask;
  View<Vector4> cells;  // Of the size grid_of(): each one's mean colour, and its probability.
};

// `probability` spans the picture, at any size. `earlier` has null views if no frame came before.
void refine_mask(ConstImageView picture, View<const float> probability, RefinedMask earlier,
                 RefinedMask out, CpuContext& context);
void refine_mask(ConstImageView picture, View<const float> probability, RefinedMask earlier,
                 RefinedMask out, CudaContext& context);

}  // namespace filterscope
