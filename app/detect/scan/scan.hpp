// What a detector found in the frames of a clip, before any tracking.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/box.hpp"

namespace filterscope {

// One detection, in fractions of its frame. It is smaller than a Box, since a scan has millions.
struct Sighting {
  static constexpr float kNoConfidence = std::numeric_limits<float>::infinity();

  std::int32_t frame = 0;
  std::int32_t class_id = 0;
  float center_x = 0, center_y = 0, width = 0, height = 0;
  float confidence = kNoConfidence;

  Box box() const;  // Without a name.
  bool operator==(const Sighting&) const = default;
};

// What FrameTime said of a frame when the clip was read from its start.
struct FrameStamp {
  std::int64_t pts = 0;
  std::int64_t frames_lost = 0;

  bool operator==(const FrameStamp&) const = default;
};

struct Scan {
  std::string clip;         // Its fingerprint.
  std::int32_t frames = 0;  // So many, from the first, have been scanned.
  bool is_complete = false;
  int class_count = 1;
  std::map<int, std::string> names;  // Of the classes that were seen.
  std::vector<std::int32_t> cuts;    // The first frame of each shot but the first, in order.
  std::vector<FrameStamp> stamps;    // One for each frame.
  std::vector<Sighting> sightings;   // In the order of their frames.

  void add_frame(const Annotations& found);
  bool operator==(const Scan&) const = default;
};

// Empty if the file is absent or damaged.
std::optional<Scan> read_scan(const std::filesystem::path& file);
// Throws Error.
void write_scan(const std::filesystem::path& file, const Scan& scan);

}  // namespace filterscope
