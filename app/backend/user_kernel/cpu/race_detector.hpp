#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "backend/user_kernel/build.hpp"
#include "kernels/user_kernel/cpu/interface.hpp"

namespace filterscope::user_kernel {

// Finds two threads of a block that use the same byte of shared memory with no barrier between
// them, where one of them writes it. The order in which the threads happen to run does not matter.
class RaceDetector {
 public:
  static constexpr std::size_t kWidestAccess = 16;

  // Before the access is made.
  void note(std::span<const std::byte> memory, Access kind, int thread, int line);
  // Once the accesses that were noted have been made.
  void judge();

  void on_barrier() { bytes_.clear(); }
  void on_warp_barrier(int warp) { ++warp_barriers_.at(warp); }

  // The first that was found.
  const std::optional<Mistake>& race() const { return race_; }

 private:
  struct Use {
    int thread = 0;
    int line = 0;  // 0 if there has been none.
    int warp_barriers = 0;
  };
  // For a byte and a kind of access. If a third thread used it, these two are still enough to show
  // that another did.
  struct Uses {
    Use first;
    Use latest;
  };
  struct Noted {
    std::span<const std::byte> memory;
    Access kind;
    Use use;
    std::array<std::byte, kWidestAccess> before;
  };

  void judge(const std::byte* byte, const Noted& access, bool changes_nothing);

  std::vector<Noted> noted_;
  std::unordered_map<const std::byte*, std::array<Uses, 3>> bytes_;  // Since the last barrier.
  std::array<int, kWarpLanes> warp_barriers_{};                      // How many each has passed.
  std::optional<Mistake> race_;
};

}  // namespace filterscope::user_kernel
