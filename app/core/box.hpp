#pragma once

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

  bool operator==(const Box&) const = default;
};

// What is known about a frame beyond its pixels.
struct Annotations {
  std::vector<Box> boxes;
  int class_count = 80;  // How many classes the detector knows; `palette=blend` spreads them out.
  float capture_fps = 0;
  float detection_fps = 0;
};

}  // namespace filterscope
