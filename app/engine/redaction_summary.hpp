#pragma once

#include <set>
#include <string>

#include "engine/status.hpp"

namespace filterscope {

// Counts what the stages with `region=boxes` hid in an export.
class RedactionSummary {
 public:
  void add(const Frame& frame);

  // "hid 3 tracks and spared 1; 4 doubtful moments". `tracks` is null without a scan. Empty if no
  // stage has that region.
  std::string text(const Pipeline& pipeline, const ClipTracks* tracks) const;
  // A warning if no frame had one of these ids spared; otherwise empty.
  std::string unused_ids(const std::set<int>& to_spare) const;

 private:
  std::set<int> hidden_, spared_;
  std::int64_t untracked_boxes_ = 0;
  std::int64_t first_frame_ = INT64_MAX, last_frame_ = -1;
};

// "1 track", "2 tracks".
std::string counted(std::int64_t count, std::string_view one, std::string_view many);

}  // namespace filterscope
