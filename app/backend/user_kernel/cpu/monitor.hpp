#pragma once

#include <cstdint>
#include <optional>

#include "backend/user_kernel/cpu/library.hpp"
#include "backend/user_kernel/cpu/lockstep.hpp"
#include "backend/user_kernel/cpu/race_detector.hpp"

namespace filterscope::user_kernel {

// Follows one block of the traced build. It checks each access, looks for races, and can log a
// warp. Its calls throw a Mistake to end the block.
class Monitor {
 public:
  struct Plan {
    std::vector<MemoryRegion> pictures;
    std::size_t dynamic_shared_bytes = 0;
    std::int64_t most_steps = 0;  // Basic blocks, after which it throws the mistake `loop`.
    std::optional<int> logged_warp;
  };

  Monitor(const Library& library, const LineTable& lines, Plan plan);

  // The block's runner calls these, the first on the host's thread that runs the block.
  void on_block_start(int threads);
  void on_thread_start(int thread, const void* stack_top);
  void on_resume(int thread) { thread_ = thread; }
  void on_yield() { races_.judge(); }
  void on_barrier() { races_.on_barrier(); }
  void on_warp_barrier(int warp) { races_.on_warp_barrier(warp); }

  // The kernel calls these, through its Runtime.
  void enter(const void* code) { threads_[thread_].frames.push_back({lines_.position_of(code)}); }
  void leave() { threads_[thread_].frames.pop_back(); }
  void step(const void* code);
  void access(const void* code, const std::byte* at, std::size_t bytes, Access kind);

  const std::optional<Mistake>& race() const { return races_.race(); }
  bool is_out_of_steps() const { return steps_ > plan_.most_steps; }
  int latest_line() const { return latest_line_; }
  // Adds the logged warp.
  void add_to(WarpTrace& trace, int pass) const;

 private:
  struct Call {
    LineTable::Position caller = 0;
    LineTable::Position latest_step = 0;
  };
  struct ThreadState {
    const std::byte* stack_top = nullptr;
    std::vector<Call> frames;
  };

  // The innermost place in the user's file, which has no position if there is none.
  LaneEvent place_of(const void* code) const;
  void check_piece(LaneEvent place, std::span<const std::byte> piece, Access kind);
  void log(const LaneEvent& event);

  const Library& library_;
  const LineTable& lines_;
  Plan plan_;
  std::vector<MemoryRegion> regions_;
  std::span<const std::byte> dynamic_shared_;
  std::span<const std::byte> thread_locals_;
  std::vector<ThreadState> threads_;
  int thread_ = 0;
  std::int64_t steps_ = 0;
  int latest_line_ = 0;
  std::pair<int, int> outermost_loop_{INT32_MAX, 0};  // Its depth of calls, and its line.
  RaceDetector races_;
  WarpLog log_;
  bool is_log_full_ = false;
};

}  // namespace filterscope::user_kernel
