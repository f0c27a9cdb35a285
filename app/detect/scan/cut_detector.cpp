#include "detect/scan/cut_detector.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {
namespace {

struct PictureChange {
  PictureChange(std::span<const float> a, std::span<const float> b) {
    constexpr float kNoticeable = 10, kBlack = 3;
    float changed = 0, lit = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      const float difference = std::abs(a[i] - b[i]);
      mean += difference / a.size();
      if (difference > kNoticeable) ++changed;
      if (std::max(a[i], b[i]) > kBlack) ++lit;
    }
    share = changed / std::max(lit, static_cast<float>(a.size()) / 5);
  }

  float mean = 0;   // In levels.
  float share = 0;  // Of the picture, without any black bars.
};

}  // namespace

void CutDetector::add(std::span<const float> thumbnail, std::int32_t frame,
                      std::vector<std::int32_t>& cuts) {
  thumbnails_.emplace_front(thumbnail.begin(), thumbnail.end());
  if (thumbnails_.size() > kMemory + 1) thumbnails_.pop_back();
  if (thumbnails_.size() < 3) return;  // One change cannot tell a cut from a pan.

  // A flash or a cut among the recent changes is the largest, so the second largest is the usual.
  std::vector<float> recent;
  for (std::size_t i = 2; i < thumbnails_.size(); ++i)
    recent.push_back(PictureChange(thumbnails_[i - 1], thumbnails_[i]).mean);
  std::ranges::sort(recent, std::greater{});
  const float usual = recent[recent.size() > 2 ? 1 : 0];

  constexpr float kLeastShare = 0.35F, kLeastRatio = 3;
  const PictureChange change(thumbnails_[0], thumbnails_[1]);
  const bool is_cut = change.share > kLeastShare && change.mean > kLeastRatio * usual;
  const std::int32_t since_cut = cuts.empty() ? kMemory : frame - cuts.back();
  if (since_cut + 1 < std::ssize(thumbnails_)) {
    const std::vector<float>& before = thumbnails_[since_cut + 1];
    const float at_cut = PictureChange(thumbnails_[since_cut], before).mean;
    if (PictureChange(thumbnails_[0], before).mean * kLeastRatio < at_cut) return cuts.pop_back();
  }
  if (is_cut) cuts.push_back(frame);
}

}  // namespace filterscope
