#include "detect/tracking/track.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace filterscope {
namespace {

// A box's place and size along one axis.
struct Axis {
  float Sighting::*centre;
  float Sighting::*size;
};

struct Extent {
  float centre, size;
};

float between(const Sighting& from, const Sighting& to, float Sighting::*value,
              std::int64_t frame) {
  return std::lerp(
      from.*value, to.*value,
      static_cast<float>(frame - from.frame) / static_cast<float>(to.frame - from.frame));
}

// Of the centre, each frame, over the detections around one.
float speed_near(std::span<const Sighting> seen, std::ptrdiff_t place, Axis axis) {
  constexpr std::ptrdiff_t kReach = 4;
  const Sighting& from = seen[std::max<std::ptrdiff_t>(place - kReach, 0)];
  const Sighting& to = seen[std::min(place + kReach, std::ssize(seen) - 1)];
  return to.frame > from.frame ? (to.*axis.centre - from.*axis.centre) / (to.frame - from.frame)
                               : 0;
}

Extent extent_at(std::span<const Sighting> seen, std::int64_t frame, Axis axis,
                 const TrackParams& params) {
  const std::ptrdiff_t count = std::ssize(seen);
  const std::ptrdiff_t next =
      std::ranges::lower_bound(seen, frame, {}, &Sighting::frame) - seen.begin();
  const bool previous_is_nearer =
      next == count || (next > 0 && frame - seen[next - 1].frame < seen[next].frame - frame);
  const std::ptrdiff_t place = previous_is_nearer ? next - 1 : next;
  const Sighting& nearest = seen[place];
  const auto distance = static_cast<float>(frame - nearest.frame);
  const float speed = speed_near(seen, place, axis);

  Extent extent{nearest.*axis.centre, nearest.*axis.size};
  float speed_error = 0.25F;  // As a share of the speed.
  if (distance == 0 && place > 0 && place + 1 < count) {
    // Smoothing is for jitter. It must never leave much of what was seen uncovered.
    const auto steadied = [&](float Sighting::*value) {
      const float pull = between(seen[place - 1], seen[place + 1], value, frame) - nearest.*value;
      const float most = nearest.*axis.size / 20;
      return nearest.*value + std::clamp(params.smoothing * pull, -most, most);
    };
    extent = {steadied(axis.centre), steadied(axis.size)};
  } else if (distance != 0 && next > 0 && next < count) {
    extent = {between(seen[next - 1], seen[next], axis.centre, frame),
              between(seen[next - 1], seen[next], axis.size, frame)};
  } else {
    extent.centre += speed * distance;
    speed_error = 0.5F;
  }

  // Each side grows by the motion blur of a shutter that is open for half a frame, by the error of
  // the guess, and by that of a detector which is unsure.
  constexpr float kDriftPerFrame = 0.015F, kMostGrowth = 0.75F;
  const float doubt = 1 - std::min(nearest.confidence, 1.0F);
  const float margin = std::abs(speed) * (0.25F + speed_error * std::abs(distance)) +
                       extent.size * (kDriftPerFrame * std::abs(distance) + 0.15F * doubt);
  extent.size += 2 * params.growth * std::min(margin, kMostGrowth * extent.size);
  return extent;
}

}  // namespace

TrackParams::TrackParams(const Detection& detection)
    : confidence(detection.number("confidence")), smoothing(detection.number("smoothing")) {
  // Where nothing has moved yet, no motion was missed. So that detector is only held.
  const bool is_motion = detection.detector == "motion";
  const auto frames = [&](const char* key) {
    const bool holds =
        !detection.values.contains(key) && (is_motion || detection.values.contains("hold"));
    return static_cast<int>(detection.number(holds ? "hold" : key));
  };
  const auto applies = [&](const char* key) {
    return !is_motion || detection.values.contains(key);
  };
  after = frames("extend");
  before = applies("extend") ? after : 0;
  gap = frames("gap");
  growth = applies("growth") ? detection.number("growth") : 0;
}

bool Track::has(const TrackAnchor& place) const {
  if (!spans(place.frame)) return false;
  const auto seen = std::ranges::lower_bound(*sightings, place.frame, {}, &Sighting::frame);
  // A GPU's boxes differ a little from a CPU's.
  return seen != sightings->end() && seen->frame == place.frame &&
         std::abs(seen->center_x - place.center_x) <= seen->width / 50 &&
         std::abs(seen->center_y - place.center_y) <= seen->height / 50;
}

Box Track::box_at(std::int64_t frame, const TrackParams& params) const {
  const Extent across =
      extent_at(*sightings, frame, {&Sighting::center_x, &Sighting::width}, params);
  const Extent down =
      extent_at(*sightings, frame, {&Sighting::center_y, &Sighting::height}, params);
  // With the track's best confidence, a stage's threshold keeps or drops the track as a whole.
  return {across.centre,         down.centre, across.size,           down.size, best.class_id, "",
          best.box().confidence, id,          state == State::spared};
}

}  // namespace filterscope
