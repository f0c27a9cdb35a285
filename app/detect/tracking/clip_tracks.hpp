// The tracks of a clip over time. The review, the paused window and an export all read this, so a
// frame's boxes do not depend on how that frame was reached.
#pragma once

#include <span>

#include "detect/tracking/track.hpp"

namespace filterscope {

struct TrackEdit {
  enum class Kind : std::uint8_t { spare, hide, remove, split, join };

  Kind kind = Kind::spare;
  TrackAnchor track;
  TrackAnchor other;  // The track to join. For a split, only its frame: the second part's first.

  bool operator==(const TrackEdit&) const = default;
};

// A frame that a person should look at.
struct DoubtfulMoment {
  enum class Kind : std::uint8_t {
    start,     // The frame before a track's first.
    end,       // The frame after its last.
    gap,       // The middle of a gap that was filled.
    left_out,  // The best of some weak detections.
  };

  std::int32_t frame = 0;
  Kind kind = Kind::start;
  TrackAnchor track;

  bool operator==(const DoubtfulMoment&) const = default;
};

// Immutable, so any thread may read it.
class ClipTracks {
 public:
  // Links the detections. Ids rise in the order of each track's first strong detection, so those of
  // a partial scan stay as they are when it goes on.
  ClipTracks(const Scan& scan, const TrackParams& params);

  // The edits are applied in order. If the track of one is not there, the tracks are not those that
  // were reviewed, so none is spared or deleted.
  ClipTracks edited(std::span<const TrackEdit> edits) const;

  const std::string& clip() const { return scan_.clip; }
  std::int32_t scanned_frames() const { return scan_.frames; }
  bool is_complete() const { return scan_.is_complete; }
  std::span<const FrameStamp> stamps() const { return scan_.stamps; }
  // Whether the scan has gone far enough to settle this frame.
  bool covers(std::int64_t frame) const;
  Annotations annotations_at(std::int64_t frame) const;
  // The same box, also for a track that is left out.
  Box box_of(const Track& track, std::int64_t frame) const;

  // Both are in the order of time.
  std::span<const Track> tracks() const { return tracks_; }
  std::span<const DoubtfulMoment> doubtful_moments() const { return doubtful_moments_; }
  const Track* find(const TrackAnchor& anchor) const;  // Null if there is none.

  static bool can_split(const Track& track, std::int64_t frame);
  // Only if one follows the other within a shot.
  bool can_join(const Track& a, const Track& b) const;

 private:
  struct Shot {
    std::int32_t first, last;
    bool operator==(const Shot&) const = default;
  };

  Shot shot_at(std::int32_t frame) const;
  Track make_track(int id, Track::State state, std::vector<Sighting> sightings) const;
  void apply(const TrackEdit& edit);
  void sort_and_find_doubts();

  Scan scan_;  // Without its sightings, which the tracks have.
  TrackParams params_;
  std::vector<Track> tracks_;
  std::vector<DoubtfulMoment> doubtful_moments_;
  int last_id_ = 0;
};

}  // namespace filterscope
