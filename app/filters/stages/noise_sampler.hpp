#pragma once

#include <optional>
#include <span>

#include "backend/plane.hpp"
#include "filters/runtime/continuity.hpp"
#include "filters/runtime/stage.hpp"
#include "kernels/noise_estimate.hpp"

namespace filterscope {

// What one frame of a stage's input shows.
struct NoiseSample {
  NoiseEstimate alone;
  NoiseEstimate with_change;  // From the frame before, if the call has it.
  // Those of the call's earlier frames that no cut separates from this one.
  std::span<const Image* const> since_cut;
};

// Measures the noise in a stage's input. A change that the noise cannot explain is a cut.
class NoiseSampler {
 public:
  // Waits for the call's queue.
  NoiseSample sample(const StageCall& call);

  // For a stage that is told the noise. It measures nothing if the call has no earlier frames.
  std::span<const Image* const> since_cut(const StageCall& call) {
    return call.earlier.empty() ? call.earlier : sample(call).since_cut;
  }

 private:
  Continuity continuity_;
  std::optional<std::size_t> frames_since_cut_;
  std::optional<Plane<NoiseHistograms>> histograms_;
};

}  // namespace filterscope
