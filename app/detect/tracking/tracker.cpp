#include "detect/tracking/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_map>

#include "detect/overlap.hpp"
#include "detect/tracking/kd_tree.hpp"

namespace filterscope {
namespace {

// Above 0 if the two may be one thing, and higher for a likelier pair. Something small and fast
// may leave its old box altogether, so nearness counts where overlap is lacking.
float likeness(const Box& expected, const Box& seen) {
  if (seen.track_id) return seen.track_id == expected.track_id ? 3 : 0;
  if (seen.class_id != expected.class_id) return 0;
  const float dx = (seen.center_x - expected.center_x) / (seen.width + expected.width);
  const float dy = (seen.center_y - expected.center_y) / (seen.height + expected.height);
  constexpr float kReach = 0.75F;  // One and a half boxes.
  if (!(dx * dx + dy * dy < kReach * kReach)) return 0;
  const float shared = overlap(expected, seen);
  const float growth = seen.width * seen.height / (expected.width * expected.height);
  if (shared < 0.1F && (growth < 0.4F || growth > 2.5F)) return 0;
  return shared + 0.1F * (kReach - std::hypot(dx, dy));
}

// A weak box says too little to bridge more missed looks than this.
constexpr int kHoldOfWeak = 5;

bool is_weak(const Box& box, const TrackerParams& params) {
  return box.confidence.value_or(1) < params.strong_confidence;
}

}  // namespace

Box Tracker::Track::expected_at(std::int64_t later) const {
  // A guess that went on for long would wander off.
  const int longest_guess = std::clamp(sightings, 10, 30);
  const auto frames = static_cast<float>(std::clamp<std::int64_t>(later - frame, 0, longest_guess));
  Box moved = box;
  moved.center_x += speed_x * frames;
  moved.center_y += speed_y * frames;
  return moved;
}

void Tracker::Track::follow(const Box& seen, std::int64_t now, float smoothing) {
  const Box expected = expected_at(now);
  const auto frames = static_cast<float>(std::max<std::int64_t>(now - frame, 1));
  // The second sighting is all that is known of the speed, so it is believed in full.
  const float kept = sightings == 1 ? 0 : smoothing;
  const float learned = sightings == 1 ? 1 : (1 - kept) * (1 - kept) / (1 + kept) / 2;
  speed_x += learned * (seen.center_x - expected.center_x) / frames;
  speed_y += learned * (seen.center_y - expected.center_y) / frames;

  // Smoothing is for jitter. It must never leave much of what was seen uncovered.
  const auto steadied = [&](float now_value, float expected_value, float size) {
    return now_value + std::clamp(kept * (expected_value - now_value), -size / 20, size / 20);
  };
  box = seen;
  box.track_id = expected.track_id;
  box.center_x = steadied(seen.center_x, expected.center_x, seen.width);
  box.center_y = steadied(seen.center_y, expected.center_y, seen.height);
  box.width = steadied(seen.width, expected.width, seen.width);
  box.height = steadied(seen.height, expected.height, seen.height);
  frame = now;
  ++sightings;
  misses = 0;
}

std::vector<int> Tracker::match(std::span<const Box> seen, std::int64_t frame,
                                const TrackerParams& params) const {
  const std::vector<Box> expected = boxes_at(frame);
  std::unordered_map<int, int> track_with_id;
  std::map<int, std::vector<KdTree::Point>> centres_by_class;
  for (int track = 0; track < std::ssize(expected); ++track) {
    const Box& box = expected[track];
    if (box.track_id) track_with_id.emplace(*box.track_id, track);
    centres_by_class[box.class_id].push_back({{box.center_x, box.center_y}, track});
  }
  std::map<int, KdTree> trees;
  for (auto& [class_id, centres] : centres_by_class) trees.emplace(class_id, std::move(centres));

  // Comparing each box with every track would take quadratic time.
  const auto candidates_for = [&](const Box& box) -> std::vector<int> {
    constexpr std::size_t kNearestTracks = 8;
    if (box.track_id) {
      const auto same = track_with_id.find(*box.track_id);
      return same != track_with_id.end() ? std::vector{same->second} : std::vector<int>{};
    }
    const auto tree = trees.find(box.class_id);
    if (tree == trees.end()) return {};
    return tree->second.nearest({box.center_x, box.center_y}, kNearestTracks);
  };
  std::vector<std::tuple<bool, float, int, int>> pairs;
  for (int box = 0; box < std::ssize(seen); ++box) {
    for (const int track : candidates_for(seen[box])) {
      const float score = likeness(expected[track], seen[box]);
      constexpr float kLeastForWeak = 0.2F;
      const bool weak = is_weak(seen[box], params);
      if (weak && tracks_[track].misses > kHoldOfWeak) continue;
      if (score > (weak ? kLeastForWeak : 0))
        pairs.emplace_back(weak || tracks_[track].is_weak, -score, track, box);
    }
  }
  std::ranges::sort(pairs);

  std::vector<int> track_of(seen.size(), -1);
  std::vector<bool> is_taken(tracks_.size());
  for (const auto& [weak, rank, track, box] : pairs) {
    if (is_taken[track] || track_of[box] >= 0) continue;
    is_taken[track] = true;
    track_of[box] = track;
  }
  return track_of;
}

std::vector<int> Tracker::update(std::span<const Box> seen, std::int64_t frame,
                                 const TrackerParams& params) {
  const std::vector<int> track_of = match(seen, frame, params);
  for (Track& track : tracks_) ++track.misses;
  for (const Box& box : seen) last_id_ = std::max(last_id_, box.track_id.value_or(0));
  std::vector<int> ids(seen.size());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    Track& track =
        track_of[i] >= 0 ? tracks_[track_of[i]] : tracks_.emplace_back(Track{seen[i], frame});
    if (track_of[i] >= 0) track.follow(seen[i], frame, params.smoothing);
    if (!track.box.track_id) track.box.track_id = last_id_ = last_id_ % INT32_MAX + 1;
    track.is_weak = track.is_weak && is_weak(seen[i], params);
    ids[i] = track.box.track_id.value_or(0);
  }
  std::erase_if(tracks_, [&](const Track& track) {
    return track.misses > params.hold || (track.is_weak && track.misses > kHoldOfWeak);
  });
  return ids;
}

std::vector<Box> Tracker::boxes_at(std::int64_t frame) const {
  std::vector<Box> boxes;
  boxes.reserve(tracks_.size());
  for (const Track& track : tracks_) boxes.push_back(track.expected_at(frame));
  return boxes;
}

}  // namespace filterscope
