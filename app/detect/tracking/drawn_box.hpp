#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/box.hpp"

namespace filterscope {

// A box of the user's. It glides from each keyframe to the next, and rests beyond the outer ones.
struct DrawnBox {
  std::map<std::int64_t, Box> keyframes;    // At least one.
  std::optional<std::int64_t> first, last;  // Without them it is in every frame.

  bool spans(std::int64_t frame) const {
    return frame >= first.value_or(frame) && frame <= last.value_or(frame);
  }
  Box box_at(std::int64_t frame) const;

  bool operator==(const DrawnBox&) const = default;
};

}  // namespace filterscope
