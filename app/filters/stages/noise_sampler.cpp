#include "filters/stages/noise_sampler.hpp"

#include <algorithm>
#include <cstdint>

namespace filterscope {

NoiseSample NoiseSampler::sample(const StageCall& call) {
  if (continuity_.see(call.frame) == Continuity::Step::next && frames_since_cut_)
    ++*frames_since_cut_;
  if (!histograms_) histograms_.emplace(call.backend, Size{1, 2});
  const View<NoiseHistograms> both = histograms_->view();
  call.dispatch([&](auto in, auto /*out*/, auto& context) {
    sample_noise(in, {}, &both(0, 0), context);
    if (!call.earlier.empty())
      sample_noise(in, call.earlier.front()->view_like(in), &both(0, 1), context);
  });
  const Plane<NoiseHistograms> fetched = histograms_->to_host(call.queue);
  const NoiseHistograms &picture = fetched.view()(0, 0), &change = fetched.view()(0, 1);
  const NoiseEstimate alone = estimate_noise(picture);
  if (call.earlier.empty()) return {alone, alone};

  const NoiseEstimate with_change = estimate_noise(picture, change);
  if (is_cut(picture, change, with_change.spectrum)) frames_since_cut_ = 0;
  return {alone, with_change,
          call.earlier.first(std::min(call.earlier.size(), frames_since_cut_.value_or(SIZE_MAX)))};
}

}  // namespace filterscope
