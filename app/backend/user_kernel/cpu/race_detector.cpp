#include "backend/user_kernel/cpu/race_detector.hpp"

#include <algorithm>

namespace filterscope::user_kernel {

void RaceDetector::note(std::span<const std::byte> memory, Access kind, int thread, int line) {
  if (race_) return;
  noted_.push_back({memory, kind, {thread, line, warp_barriers_.at(thread / kWarpLanes)}});
  std::ranges::copy(memory, noted_.back().before.begin());
}

void RaceDetector::judge() {
  for (const Noted& access : noted_) {
    const bool changes_nothing =
        std::ranges::equal(access.memory, std::span(access.before).first(access.memory.size()));
    for (const std::byte& byte : access.memory) judge(&byte, access, changes_nothing);
  }
  noted_.clear();
}

void RaceDetector::judge(const std::byte* byte, const Noted& access, bool changes_nothing) {
  std::array<Uses, 3>& all = bytes_[byte];
  Uses& same_kind = all.at(static_cast<std::size_t>(access.kind));
  const Use& now = access.use;
  // Threads that all write one value, as to raise a flag, do not race.
  if (access.kind == Access::write && changes_nothing && same_kind.first.line != 0) {
    same_kind = {now, now};
    return;
  }

  for (const Access kind : {Access::write, Access::atomic, Access::read}) {
    if (kind == access.kind && kind != Access::write) continue;
    const auto& [first, latest] = all.at(static_cast<std::size_t>(kind));
    for (const Use& earlier : {first, latest}) {
      const bool is_same_warp = earlier.thread / kWarpLanes == now.thread / kWarpLanes;
      const bool is_ordered = earlier.thread == now.thread ||
                              (is_same_warp && earlier.warp_barriers != now.warp_barriers);
      if (earlier.line == 0 || is_ordered || race_) continue;
      const bool wrote = kind != Access::read;
      race_ = {.line = wrote ? now.line : earlier.line,
               .kind = MistakeKind::race,
               .other_line = wrote ? earlier.line : now.line};
    }
  }
  if (same_kind.first.line == 0) same_kind.first = now;
  same_kind.latest = now;
}

}  // namespace filterscope::user_kernel
