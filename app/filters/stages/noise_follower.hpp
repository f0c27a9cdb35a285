#pragma once

#include "filters/stages/noise_sampler.hpp"

namespace filterscope {

// The noise in a stage's input, steadied from frame to frame so that the picture does not flicker.
class NoiseFollower {
 public:
  NoiseEstimate estimate(const Frame& frame, const NoiseSample& sample);

 private:
  Continuity continuity_;
  double seconds_ = 0;      // The time of the present frame,
  NoiseEstimate measured_;  // what it showed alone at first sight,
  NoiseEstimate steadied_;  // and what came of that.
  NoiseEstimate last_;      // The latest answer.
};

}  // namespace filterscope
