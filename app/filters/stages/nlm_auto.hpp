// How `nlm:auto=1` measures the noise and chooses its values.
#pragma once

#include <optional>

#include "backend/plane.hpp"
#include "filters/runtime/continuity.hpp"
#include "filters/runtime/pipeline.hpp"
#include "kernels/noise_level.hpp"

namespace filterscope {

// The noise in a stage's input, steadied from frame to frame so that the picture does not flicker.
class NoiseFollower {
 public:
  // Waits for the call's queue.
  NoiseSpectrum see(const StageCall& call);

 private:
  Continuity continuity_;
  std::optional<Plane<NoiseTally>> tally_;
  std::shared_ptr<Image> narrowed_;  // Noise is measured in whole levels.
  NoiseSpectrum measured_;           // On the first sight of the present frame,
  NoiseSpectrum steadied_;           // and what came of it.
  NoiseSpectrum last_;               // The latest answer.
};

// A value for each parameter that `config` leaves to the stage, when `earlier` frames are searched.
GivenValues choose_nlm_values(const StageConfig& config, const NoiseSpectrum& noise, int earlier);

}  // namespace filterscope
