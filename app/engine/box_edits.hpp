#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "detect/tracking/clip_tracks.hpp"
#include "detect/tracking/drawn_box.hpp"

namespace filterscope {

// Each source of boxes after the first has this much more added to its ids. A detector is first.
inline constexpr int kIdsPerSource = 1'000'000;

// What the user does to a source's boxes.
struct BoxEdits {
  std::vector<DrawnBox> own;                  // Added. They are placed as in the source.
  std::set<std::string, std::less<>> hidden;  // The names of classes that no stage sees.
  std::set<int> spared_ids;                   // --spare.
  std::vector<TrackEdit> tracks;              // In the order in which they were made.
  std::string clip;  // The fingerprint of the file that they were made for; empty if unknown.

  bool operator==(const BoxEdits&) const = default;
};

// Null for null. Edits of tracks that were made for another clip are left out.
std::shared_ptr<const ClipTracks> with_edits(std::shared_ptr<const ClipTracks> linked,
                                             const BoxEdits& edits);

// For the boxes of one more source.
void move_ids_up(std::vector<Box>& boxes, int sources_before);

}  // namespace filterscope
