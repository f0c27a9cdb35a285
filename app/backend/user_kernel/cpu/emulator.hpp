// Runs a user's kernel on the CPU, in this process.
//
// The optimised build makes the picture. The traced build is some thirty times slower, so it runs
// only single blocks: to look for races, to log a warp, and to find the line of a crash.
#pragma once

#include <functional>

#include "backend/user_kernel/cpu/convert.hpp"
#include "backend/user_kernel/cpu/frame_ring.hpp"
#include "backend/user_kernel/cpu/grid_runner.hpp"
#include "backend/user_kernel/passes.hpp"
#include "kernels/buffer.hpp"

namespace filterscope::user_kernel {

// After a fatal mistake it must not be used again. Its calls throw Error if the settings would be
// too much for a GPU.
class Emulator : private CpuContext {
 public:
  std::optional<Mistake> run(const Work& work);

  // These two leave work.out undefined. A trial runs both builds on the blocks at two corners and
  // in the middle.
  std::optional<Mistake> try_out(const Work& work);
  WarpTrace trace(const Work& work, ThreadChoice thread);

 private:
  // One pass, ready to run.
  struct Step {
    const Work& work;
    const PassCall& call;

    bool is_last() const { return call.index + 1 == work.build->passes.size(); }
  };
  using RunStep = std::function<std::optional<Mistake>(const Step&)>;

  std::optional<Mistake> run_steps(const Work& work, const RunStep& run_step);
  void load(const Work& work);
  bool shares_memory(const Work& work) const;
  std::optional<Mistake> run_optimised(const Step& step, std::vector<Index> blocks);
  std::optional<Mistake> run_traced(const Step& step, ThreadChoice thread, std::int64_t most_steps,
                                    WarpTrace* trace = nullptr);
  std::optional<Mistake> follow(const Step& step, Index block, std::optional<int> only_warp,
                                Monitor& monitor);
  Monitor make_monitor(const Step& step, std::int64_t most_steps, std::optional<int> logged_warp);
  std::byte* scratch(std::size_t bytes) override;

  std::shared_ptr<const Build> build_;
  std::optional<Library> optimised_;
  std::optional<Library> traced_;
  std::optional<LineTable> lines_;
  std::optional<FrameRing> history_;
  Buffer scratch_;
  GridRunner grid_;
};

}  // namespace filterscope::user_kernel
