#pragma once

#include <cstdint>
#include <istream>
#include <string_view>

namespace filterscope::read {

struct Census {
  std::int64_t boxes = 0;
  std::int64_t frames = 0;

  bool is_past_limits() const;
  // Throws Error if it is; `origin` names the culprit.
  void check(std::string_view origin) const;
};

// How much a file holds at least. It only looks for the words that mark a box and a frame, which is
// many times quicker than parsing, and it stops once past a limit.
Census take_census(std::istream& file);

}  // namespace filterscope::read
