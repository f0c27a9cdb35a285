#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/param.hpp"

namespace filterscope {

// Where a picture is searched for faces. The order is that of the parameter's options.
enum class FaceSearch : std::uint8_t { full, upright, quick };

// How boxes are found and followed.
struct Detection {
  std::string detector;       // --detect: `motion`, `faces` or a model's path; empty for none.
  std::string names;          // --names: a file of class names; empty for none.
  bool track = false;         // --track: boxes that were read are tracked too.
  GivenValues values;         // Of the parameters below.
  bool is_real_time = false;  // Each frame gets only a part of the search.

  float number(std::string_view key) const;
  FaceSearch search() const;
  // Reads KEY=VALUE. Throws UsageError.
  void assign(std::string_view text);

  bool operator==(const Detection&) const = default;
};

std::span<const Param> network_params();
std::span<const Param> motion_params();
std::span<const Param> tracker_params();
std::span<const Param> scan_params();
// All four.
std::span<const Param> detection_params();

}  // namespace filterscope
