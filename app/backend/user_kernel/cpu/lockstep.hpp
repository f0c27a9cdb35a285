// The emulator runs the threads of a warp one after another, where a GPU runs them together. This
// lays their logs side by side again.
#pragma once

#include <span>
#include <string>

#include "backend/user_kernel/cpu/line_table.hpp"
#include "backend/user_kernel/warp_trace.hpp"

namespace filterscope::user_kernel {

// A picture or an array that a kernel may use.
struct MemoryRegion {
  std::string name;
  Space space;
  std::span<const std::byte> memory;
};

// One thing that a lane did: it began a basic block, or it made an access.
struct LaneEvent {
  LineTable::Position position = 0;
  std::uint16_t depth = 0;  // Of calls.
  std::optional<Access> access;
  std::uint16_t region = 0;
  std::uint16_t bytes = 0;
  std::uint32_t offset = 0;
};

using WarpLog = std::array<std::vector<LaneEvent>, kWarpLanes>;

// Adds one pass to `trace`.
void replay_in_lockstep(const WarpLog& log, const LineTable& lines,
                        std::span<const MemoryRegion> regions, int pass, WarpTrace& trace);

}  // namespace filterscope::user_kernel
