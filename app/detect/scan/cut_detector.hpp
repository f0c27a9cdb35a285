#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "filterscope/view.hpp"

namespace filterscope {

// Finds the cuts between shots: frames in which much of the picture changes, and far more than in
// the frames before. A flash, after which the picture returns, is no cut.
class CutDetector {
 public:
  static constexpr Size kThumbnail{32, 18};
  // After so many frames it answers as if it had seen all before them.
  static constexpr int kMemory = 6;

  // Takes the next frame, reduced to kThumbnail, in levels. It adds to `cuts`, or takes back those
  // of a flash.
  void add(std::span<const float> thumbnail, std::int32_t frame, std::vector<std::int32_t>& cuts);

 private:
  std::deque<std::vector<float>> thumbnails_;  // The newest first.
};

}  // namespace filterscope
