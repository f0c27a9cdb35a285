#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/box.hpp"

namespace filterscope {

struct TrackerParams {
  int hold = 5;            // How many looks may miss a box before it goes.
  float smoothing = 0.4F;  // The share of where a box was expected, against where it was seen.
  // A box below this is weak. It gets only a track that no other box wants, and must overlap it.
  float strong_confidence = 0;
};

// Follows boxes from frame to frame, by where their speed so far should take them.
class Tracker {
 public:
  // Takes what was seen in a frame. A box that has an id keeps it. Returns each box's id.
  std::vector<int> update(std::span<const Box> seen, std::int64_t frame,
                          const TrackerParams& params);
  // Where the boxes are in that frame, or are expected in a later one.
  std::vector<Box> boxes_at(std::int64_t frame) const;

 private:
  struct Track {
    Box box;
    std::int64_t frame = 0;          // When it was last seen.
    float speed_x = 0, speed_y = 0;  // Of its centre, each frame.
    int sightings = 1;
    int misses = 0;
    bool is_weak = true;  // All of its boxes were.

    Box expected_at(std::int64_t later) const;
    void follow(const Box& seen, std::int64_t now, float smoothing);
  };

  // For each box, the index of its track, or -1.
  std::vector<int> match(std::span<const Box> seen, std::int64_t frame,
                         const TrackerParams& params) const;

  std::vector<Track> tracks_;
  int last_id_ = 0;
};

}  // namespace filterscope
