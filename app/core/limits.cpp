#include "core/limits.hpp"

#include <algorithm>
#include <string>

#include "core/error.hpp"

namespace filterscope {

void check_frame_size(Size size) {
  const auto [shorter, longer] = std::minmax(size.width, size.height);
  if (shorter >= 1 && longer <= kMaxFrameSide &&
      std::int64_t{shorter} * longer <= kMaxFramePixels) {
    return;
  }
  using std::to_string;
  throw Error("a frame of " + to_string(size.width) + "x" + to_string(size.height) +
              " is past the limit of 1 to " + to_string(kMaxFrameSide) + " pixels a side and " +
              to_string(kMaxFramePixels / 1'000'000) + " megapixels; scale it first");
}

}  // namespace filterscope
