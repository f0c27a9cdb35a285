#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "detect/detection.hpp"
#include "detect/scan/scan.hpp"

namespace filterscope {

// How a scan becomes tracks. The lengths are in frames.
struct TrackParams {
  explicit TrackParams(const Detection& detection);

  // How far ahead a scan must be before a frame's boxes are settled.
  int look_ahead() const { return gap + before; }

  float confidence;  // A detection below it is weak.
  int before, after;
  int gap;
  float smoothing;
  float growth;
};

// Names a track by one of its detections. Unlike an id, that holds when the tracks are linked anew.
struct TrackAnchor {
  std::int32_t frame = 0;
  float center_x = 0, center_y = 0;

  bool operator==(const TrackAnchor&) const = default;
};

// One thing, followed through one shot. Copies share the detections.
struct Track {
  enum class State : std::uint8_t {
    hidden,
    spared,
    left_out,  // All of its detections are weak, so it gives no boxes.
  };

  int id = 0;  // 0 while it is left out.
  State state = State::hidden;
  std::shared_ptr<const std::vector<Sighting>> sightings;  // At least one, and one a frame at most.
  Sighting best;                                           // The most confident.
  std::int32_t first = 0, last = 0;                        // Of the frames in which it has a box.

  TrackAnchor anchor() const { return {best.frame, best.center_x, best.center_y}; }
  bool has(const TrackAnchor& place) const;
  bool spans(std::int64_t frame) const { return frame >= first && frame <= last; }
  // Interpolated between detections and extrapolated beyond them, and grown. It has no name.
  Box box_at(std::int64_t frame, const TrackParams& params) const;
};

}  // namespace filterscope
