// The float64 definitions of the person mask's refinement, and of the stages for a call.
#pragma once

#include "kernels/resample.hpp"
#include "tests/reference/reference.hpp"

namespace filterscope::reference {

ExactImage sharpen(LevelView in, double amount, double radius, double threshold);

struct Grade {
  double exposure = 0, contrast = 1, saturation = 1, temperature = 0;
};

// Of an sRGB picture, with `auto` off.
ExactImage light(LevelView in, const Grade& grade);

// An enlargement to the same size, of an opaque picture.
ExactImage zoom(LevelView in, Viewport part);

// `mask` has the person's cover in its red channel.
ExactImage blur_background(LevelView in, LevelView mask, double radius);

// The mask, in every channel, of a frame with none before it.
ExactImage refine_mask(LevelView in, View<const float> probability);

}  // namespace filterscope::reference
