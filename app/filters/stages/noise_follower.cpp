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

NoiseFollower::Measurement NoiseFollower::measure(const StageCall& call) {
  if (!histograms_) histograms_.emplace(call.backend, Size{1, 2});
  const View<NoiseHistograms> both = histograms_->view();
  call.dispatch([&](auto in, auto /*out*/, auto& context) {
    sample_noise(in, {}, &both(0, 0), context);
    if (!call.earlier.empty())
      sample_noise(in, call.earlier.front()->view_like(in), &both(0, 1), context);
  });
  const Plane<NoiseHistograms> fetched = histograms_->to_host(call.queue);
  const View<const NoiseHistograms> found = fetched.view();
  const NoiseEstimate alone = estimate_noise(found(0, 0));
  if (call.earlier.empty()) return {alone, alone};
  const NoiseEstimate with_change = estimate_noise(found(0, 0), found(0, 1));
  return {alone, with_change, is_cut(found(0, 0), found(0, 1), with_change.spectrum)};
}

std::span<const Image* const> NoiseFollower::since_cut(const StageCall& call) const {
  return call.earlier.first(std::min(call.earlier.size(), frames_since_cut_.value_or(SIZE_MAX)));
}

NoiseEstimate NoiseFollower::estimate(const StageCall& call) {
  const auto [alone, with_change, follows_cut] = measure(call);
  const Continuity::Step step = continuity_.see(call.frame);
  if (step == Continuity::Step::next && frames_since_cut_) ++*frames_since_cut_;
  if (follows_cut) frames_since_cut_ = 0;
  if (step != Continuity::Step::same) {
    const double elapsed = call.frame.time.seconds() - seconds_;
    const bool starts_afresh = step == Continuity::Step::discontinuity ||
                               call.frame.stands_alone() || is_another_scene(measured_, alone);
    steadied_ = starts_afresh ? alone : between(last_, with_change, share_after(elapsed));
    seconds_ = call.frame.time.seconds();
    measured_ = alone;
  }
  // If the same frame measures differently, an earlier stage was changed, which must show at once.
  last_ = alone == measured_ ? steadied_ : alone;
  return last_;
}

}  // namespace filterscope
