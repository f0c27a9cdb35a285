#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace filterscope {

// A part of a clip, in seconds from its first frame. It has the frames whose times are at or after
// the start, and before the end.
struct TimeRange {
  // Containers round times to as little as a millisecond, so one this near counts as equal.
  static constexpr double kRounding = 0.00101;

  double start = 0;
  std::optional<double> end;

  bool is_whole() const { return start == 0 && !end; }
  bool starts_after(double seconds) const { return start > 0 && seconds < start - kRounding; }
  bool ends_before(double seconds) const { return end && seconds >= *end - kRounding; }
  bool operator==(const TimeRange&) const = default;
};

// Reads seconds, or [HH:]MM:SS[.F]. Empty for anything else.
std::optional<double> to_seconds(std::string_view text);

// To the millisecond, as to_seconds() reads it: "1:05.25".
std::string timestamp_text(double seconds);

}  // namespace filterscope
