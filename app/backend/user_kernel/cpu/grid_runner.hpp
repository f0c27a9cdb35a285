#pragma once

#include <memory>
#include <span>

#include "backend/user_kernel/cpu/block_runner.hpp"

namespace filterscope::user_kernel {

// Spreads the blocks of a launch over threads of the host, and watches over those. It takes over
// the process's signals for faults, so it belongs in a child.
class GridRunner {
 public:
  struct Outcome {
    // It has no line if a block crashed, did not end, or wrote past its shared memory. The process
    // must then end soon, since a thread of the host may be left behind.
    std::optional<Mistake> mistake;
    Index block{};  // In which it was made.
  };

  GridRunner();

  // The last two are those of BlockRunner::run(). With a monitor there must be one block.
  Outcome run(const BlockWork& work, std::vector<Index> blocks, Monitor* monitor = nullptr,
              std::optional<int> only_warp = std::nullopt);

 private:
  struct Job;
  struct Worker;

  static void work_on(Job& job, Worker& worker);
  std::optional<Outcome> watch(Job& job, std::span<const std::shared_ptr<Worker>> busy);

  std::vector<std::shared_ptr<Worker>> workers_;
};

}  // namespace filterscope::user_kernel
