// How `light:auto=1` judges a picture's exposure and colour.
#pragma once

#include <optional>
#include <vector>

#include "backend/plane.hpp"
#include "filters/runtime/stage.hpp"

namespace filterscope {

// One small part of the picture.
struct LightSample {
  float r, g, b;  // Linear, with white at 1.
  bool is_face;

  float luminance() const { return 0.2126F * r + 0.7152F * g + 0.0722F * b; }
};

struct LightCorrection {
  float stops = 0;
  float warmth = 0;     // Added to the logarithm of red over blue.
  float highlight = 1;  // The brightest light that matters, which must not be clipped.
};

// No correction for a picture that is within the range that people accept.
LightCorrection judge_light(const std::vector<LightSample>& samples);

// Follows a correction that is measured on each frame. It ignores small changes, and makes a large
// one smoothly, so that the picture does not pump.
class SteadyCorrection {
 public:
  // With no `seconds` since an earlier frame, it takes the measurement at once.
  LightCorrection update(const LightCorrection& measured, std::optional<float> seconds);

 private:
  struct Follower {
    float smoothed = 0, current = 0;
    bool is_moving = false;

    void follow(float measured, float slack, float rate);
  };

  Follower stops_;
  Follower warmth_;
  Follower highlight_;  // In stops.
};

// Takes samples on a coarse grid. Those on a face are marked: by a box, or else by the person mask.
class LightSampler {
 public:
  // Waits for the call's queue.
  std::vector<LightSample> sample(const StageCall& call, const std::array<ToneCurve, 3>& to_light);

 private:
  std::shared_ptr<Image> scattered_;
  std::shared_ptr<Image> thumbnail_;
  std::optional<Plane<std::uint8_t>> mask_;
};

}  // namespace filterscope
