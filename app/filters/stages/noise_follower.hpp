#pragma once

#include <optional>

#include "backend/plane.hpp"
#include "filters/runtime/continuity.hpp"
#include "filters/runtime/stage.hpp"
#include "kernels/noise_estimate.hpp"

namespace filterscope {

// The noise in a stage's input, steadied from frame to frame so that the picture does not flicker.
class NoiseFollower {
 public:
  // Waits for the call's queue.
  NoiseEstimate estimate(const StageCall& call);

  // After that: those of the call's earlier frames that no cut separates from this one.
  std::span<const Image* const> since_cut(const StageCall& call) const;

 private:
  struct Measurement {
    NoiseEstimate alone;
    NoiseEstimate with_change;  // From the frame before, if the call has it.
    bool follows_cut = false;
  };

  Measurement measure(const StageCall& call);

  Continuity continuity_;
  std::optional<std::size_t> frames_since_cut_;
  std::optional<Plane<NoiseHistograms>> histograms_;
  double seconds_ = 0;      // The time of the present frame,
  NoiseEstimate measured_;  // what it showed alone at first sight,
  NoiseEstimate steadied_;  // and what came of that.
  NoiseEstimate last_;      // The latest answer.
};

}  // namespace filterscope
