// The weights of non-local means and its block-shared approximation, in float64, for opaque
// pictures.
#pragma once

#include "tests/reference/reference.hpp"

namespace filterscope::reference {

// Of the brightness of the pixel (x, y), for one offset.
double nlm_weight(ConstImageView in, int x, int y, int dx, int dy, const NlmParams& params);
double nlm_weight_sum(ConstImageView in, int x, int y, const NlmParams& params);

ExactPixel shared_nlm_pixel(ConstImageView in, int x, int y, const NlmParams& params);

}  // namespace filterscope::reference
