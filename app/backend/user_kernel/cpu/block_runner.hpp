#pragma once

#include <boost/context/fiber.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/user_kernel/cpu/monitor.hpp"

namespace filterscope::user_kernel {

// What the blocks of one launch share.
struct BlockWork {
  const Library* library = nullptr;
  RunThread run_thread = nullptr;
  std::vector<void*> arguments;
  ThreadPlace place{};  // But for the indices of the block and the thread.

  int threads() const { return static_cast<int>(place.block_size.x * place.block_size.y); }
};

// Runs the threads of a block on one thread of the host. Each is a fibre, which runs until it ends
// or has to wait for others: at a barrier, a shuffle or a vote.
class BlockRunner {
 public:
  // For a Library that is to run in these.
  static const Runtime& runtime();

  // With a `monitor` the work must be the traced build's. With `only_warp` no other warp runs.
  std::optional<Mistake> run(const BlockWork& work, Index block, Monitor* monitor = nullptr,
                             std::optional<int> only_warp = std::nullopt);

 private:
  enum class State : std::uint8_t { ready, at_barrier, gathering, done };
  struct Thread {
    State state = State::ready;
    int line = 0;        // Where it waits.
    LaneMask lanes = 0;  // Which it waits for.
    Bits value = 0;
    boost::context::fiber fibre;  // Empty before it starts and after it ends.
  };

  void run_warp(int warp);
  void resume(int thread);
  boost::context::fiber make_fibre();
  bool move_on();
  void run_current_thread();
  void wait(State state, int line, LaneMask lanes, Bits value);
  bool release_gathering(int warp);
  bool release_barrier();
  bool has_failed() const { return is_fatal(mistake_); }

  const BlockWork* work_ = nullptr;
  ThreadPlace place_{};
  Monitor* monitor_ = nullptr;
  int first_ = 0;  // The threads that run are those from this one,
  int end_ = 0;    // and before this one.
  int current_ = 0;
  std::optional<Mistake> mistake_;
  Votes votes_{};
  LaneMask met_ = 0;  // The lanes of the last shuffle or vote, and what each brought.
  std::array<Bits, kWarpLanes> values_{};
  boost::context::fiber scheduler_;
  std::vector<boost::context::fiber> idle_;
  std::vector<Thread> threads_;
};

}  // namespace filterscope::user_kernel
