// The float64 definition of denoise(), for white noise.
#pragma once

#include "tests/reference/reference.hpp"

namespace filterscope::reference {

struct Denoising {
  double sigma = 12;
  double chroma = 1;  // Scales the strength of the colour's filtering.
  bool is_fast = false;
};

// The `earlier` frames are taken to be aligned.
ExactImage denoise(LevelView in, const Denoising& params,
                   const std::vector<LevelView>& earlier = {});

}  // namespace filterscope::reference
