#include "core/time_range.hpp"

#include <cmath>

#include "core/fields.hpp"
#include "core/text.hpp"

namespace filterscope {

std::optional<double> to_seconds(std::string_view text) {
  constexpr double kLatest = 1e9;
  const std::vector<std::string> fields = split_at_colons(text);
  if (fields.size() > 3) return std::nullopt;
  double seconds = 0;
  for (const std::string& field : fields) {
    const char* const allowed = &field == &fields.back() ? "0123456789." : "0123456789";
    const std::optional<double> number = to_number(field);
    if (!number || field.find_first_not_of(allowed) != std::string::npos ||
        (&field != &fields.front() && *number >= 60))
      return std::nullopt;
    seconds = 60 * seconds + *number;
  }
  return seconds <= kLatest ? std::optional(seconds) : std::nullopt;
}

std::string timestamp_text(double seconds) {
  const std::int64_t milliseconds = std::llround(seconds * 1000), whole = milliseconds / 1000;
  std::string fraction = "." + std::to_string(1000 + milliseconds % 1000).substr(1);
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return clock_text(static_cast<double>(whole)) + fraction;
}

}  // namespace filterscope
