#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace filterscope {

// One detection. Geometry is in fractions of the frame, and may reach outside it.
struct Box {
  float center_x = 0;
  float center_y = 0;
  float width = 0;
  float height = 0;
  int class_id = 0;
  std::string name;                 // UTF-8.
  std::optional<float> confidence;  // 0 to 1. A box without one passes every threshold.
  std::optional<int> track_id;
  bool is_spared = false;  // It is no part of `region=boxes`.

  bool operator==(const Box&) const = default;
};

// Boxes that were found in an earlier frame are trusted for this long.
inline constexpr std::chrono::milliseconds kMaxBoxAge{250};

// What is known about a frame beyond its pixels.
struct Annotations {
  std::vector<Box> boxes;
  // No detector has seen this frame in time, so what should be hidden may be anywhere in it.
  bool boxes_missing = false;
  int class_count = 80;  // How many classes the detector knows; `palette=blend` spreads them out.
  float capture_fps = 0;
  float detection_fps = 0;
  // Where it is uncertain which record is this frame's, the other one's boxes. They are not drawn.
  std::vector<Box> also_hidden;
};

}  // namespace filterscope
