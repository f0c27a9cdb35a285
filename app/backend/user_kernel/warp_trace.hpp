// What one warp does in a user's kernel, and what that would cost on a GPU.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/user_kernel/build.hpp"
#include "kernels/user_kernel/cpu/interface.hpp"

namespace filterscope::user_kernel {

inline constexpr int kSectorBytes = 32;  // Global memory moves in pieces of this size.
inline constexpr int kBanks = 32;        // Of shared memory. Each delivers one word at a time.
inline constexpr int kBankBytes = 4;

enum class Space : std::uint8_t { global, shared };

// One instruction of a warp that reads or writes memory.
struct Request {
  Space space = Space::global;
  int bytes = 0;  // Of each lane.
  LaneMask lanes = 0;
  std::array<std::uint32_t, kWarpLanes> offsets{};  // From the start of the picture or the array.
};

// Sectors of global memory, or turns of shared memory's banks, which Nsight Compute calls
// wavefronts.
struct Cost {
  std::int64_t taken = 0;
  std::int64_t least = 0;  // That the same bytes would take if they were laid out ideally.
};

Cost cost_of(const Request& request);

// The requests of one kind that one line makes of one picture or array.
struct AccessSite {
  int pass = 0;
  int line = 0;
  Access kind = Access::read;
  std::array<char, 32> name{};  // Of the picture or the array; it ends with a zero.
  std::int64_t requests = 0;
  Cost total;
  Request worst;  // The first of those that take the most.
};

struct LineActivity {
  int pass = 0;
  int line = 0;
  std::int64_t runs = 0;
  LaneMask most = 0;  // The lanes that ran it together: the largest such set, and the smallest.
  LaneMask fewest = 0;

  void add_lanes(const LineActivity& other);
};

// The thread whose own pixel is (x, y).
struct ThreadChoice {
  ThreadChoice() = default;
  ThreadChoice(int x, int y, Size block_size)
      : block{static_cast<unsigned>(x / block_size.width),
              static_cast<unsigned>(y / block_size.height)},
        thread(y % block_size.height * block_size.width + x % block_size.width) {}

  int warp() const { return thread / kWarpLanes; }
  int lane() const { return thread % kWarpLanes; }

  Index block{};
  int thread = 0;  // Among those of its block, row by row.
};

struct WarpTrace {
  std::vector<LineActivity> lines;
  std::vector<AccessSite> accesses;
  std::optional<Mistake> mistake;
  bool is_cut_short = false;  // The warp runs for too long to follow it to its end.
};

}  // namespace filterscope::user_kernel
