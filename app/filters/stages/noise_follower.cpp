#include "filters/stages/noise_follower.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {
namespace {

// A key frame may well double the noise of a compressed clip. More than that is another scene.
// Less noise alone is not, since the judgement of coarse noise can waver.
bool is_another_scene(const NoiseEstimate& before, const NoiseEstimate& now) {
  const auto far_exceeds = [](float more, float less) { return more > 2 * less + 2; };
  const float was = before.spectrum.sigma(), is = now.spectrum.sigma();
  return far_exceeds(is, was) ||
         (far_exceeds(was, is) && far_exceeds(before.quietest, now.quietest));
}

// How far a frame moves the estimate: 95% of the way in a second, or in 30 frames if that is
// sooner.
float share_after(double seconds) {
  return static_cast<float>(1 - std::exp(-3 * std::max(seconds, 1.0 / 30)));
}

}  // namespace

NoiseEstimate NoiseFollower::estimate(const Frame& frame, const NoiseSample& sample) {
  const NoiseEstimate& alone = sample.alone;
  const Continuity::Step step = continuity_.see(frame);
  if (step != Continuity::Step::same) {
    const double elapsed = frame.time.seconds() - seconds_;
    const bool starts_afresh = step == Continuity::Step::discontinuity || frame.stands_alone() ||
                               is_another_scene(measured_, alone);
    steadied_ = starts_afresh ? alone : between(last_, sample.with_change, share_after(elapsed));
    seconds_ = frame.time.seconds();
    measured_ = alone;
  }
  // If the same frame measures differently, an earlier stage was changed, which must show at once.
  last_ = alone == measured_ ? steadied_ : alone;
  return last_;
}

}  // namespace filterscope
