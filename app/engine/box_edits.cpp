#include "engine/box_edits.hpp"

#include <algorithm>

namespace filterscope {

std::shared_ptr<const ClipTracks> with_edits(std::shared_ptr<const ClipTracks> linked,
                                             const BoxEdits& edits) {
  if (!linked) return nullptr;
  std::vector<TrackEdit> all;
  for (const Track& track : linked->tracks()) {
    if (edits.spared_ids.contains(track.id) && track.state == Track::State::hidden)
      all.push_back({TrackEdit::Kind::spare, track.anchor()});
  }
  if (edits.clip == linked->clip()) all.insert(all.end(), edits.tracks.begin(), edits.tracks.end());
  if (all.empty()) return linked;
  return std::make_shared<ClipTracks>(linked->edited(all));
}

void move_ids_up(std::vector<Box>& boxes, int sources_before) {
  const std::int64_t offset = std::int64_t{kIdsPerSource} * sources_before;
  for (Box& box : boxes) {
    if (box.track_id)
      box.track_id = static_cast<int>(std::min<std::int64_t>(*box.track_id + offset, INT32_MAX));
  }
}

}  // namespace filterscope
