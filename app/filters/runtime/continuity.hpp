#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "core/frame.hpp"

namespace filterscope {

// Tells a stage that remembers earlier frames how each frame follows the one before.
class Continuity {
 public:
  enum class Step : std::uint8_t {
    // The first frame, or the first after a seek or a change of size or format: forget the others.
    discontinuity,
    same,  // The frame is filtered again: replace what is remembered of it, and do not advance.
    next,  // A later frame. A live source may have skipped some.
  };

  Step see(const Frame& frame) {
    const Place now{frame.segment, frame.image->size(), frame.image->format(), frame.time.index};
    const std::optional<Place> before = std::exchange(last_, now);
    if (!before || before->segment != now.segment || before->size != now.size ||
        before->format != now.format)
      return Step::discontinuity;
    if (now.index == before->index) return Step::same;
    return now.index > before->index ? Step::next : Step::discontinuity;
  }

 private:
  struct Place {
    std::uint64_t segment;
    Size size;
    PixelFormat format;
    std::int64_t index;
  };

  std::optional<Place> last_;
};

}  // namespace filterscope
