#pragma once

#include <string>
#include <vector>

#include "backend/user_kernel/cpu/cpu_sandbox.hpp"
#include "filters/runtime/pipeline.hpp"

namespace filterscope {

struct TracedWarp {
  user_kernel::WarpTrace trace;
  std::vector<std::string> passes;  // Their names.
  std::string problem;              // Lines of the form "FILE:LINE: text".
};

// Follows one warp of a user's kernel in the emulator, whichever back end runs the stage. It
// belongs to one thread.
class WarpTracer {
 public:
  explicit WarpTracer(std::stop_token stop) : sandbox_(std::move(stop)) {}

  // The warp whose thread owns the pixel (x, y) of the sample. It does not throw.
  TracedWarp trace(const StageConfig& stage, const user_kernel::Sample& sample, int x, int y);

 private:
  user_kernel::CpuSandbox sandbox_;
};

}  // namespace filterscope
