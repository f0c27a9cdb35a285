#include "backend/user_kernel/build.hpp"

#include <utility>

namespace filterscope::user_kernel {

int Build::earlier_frames() const {
  int most = 0;
  for (const Pass& pass : passes) {
    for (const Argument argument : pass.arguments()) most = std::max(most, argument - history);
  }
  return most;
}

std::optional<Mistake> decode(Miss miss) {
  if (miss == kNoMiss) return std::nullopt;
  const auto take = [&](int bits) {
    return static_cast<int>(std::exchange(miss, miss >> bits) & ((Miss{1} << bits) - 1));
  };
  const int x = take(kMissCoordinateBits) - kMissOrigin;
  const int y = take(kMissCoordinateBits) - kMissOrigin;
  const int line = take(kMissLineBits);
  return Mistake{line, static_cast<MistakeKind>(miss), x, y};
}

}  // namespace filterscope::user_kernel
