#pragma once

#include "backend/user_kernel/child.hpp"
#include "backend/user_kernel/launcher.hpp"
#include "backend/user_kernel/sandbox.hpp"
#include "backend/user_kernel/warp_trace.hpp"

namespace filterscope::user_kernel {

// The emulator, in a child process. Nothing that a kernel does there can reach this one, so the
// child also filters the frames that are shown and kept.
class CpuSandbox final : public Sandbox, public Launcher {
 public:
  // A stop makes any call throw at once. If it `prints`, a kernel's printf reaches our output.
  explicit CpuSandbox(std::stop_token stop, bool prints = false)
      : stop_(std::move(stop)), child_(BackendKind::cpu, prints) {}

  Build compile(const Source& source) override;
  std::optional<Mistake> try_out(const std::shared_ptr<const Build>& build,
                                 const Settings& settings, const Sample& sample) override;
  void warm_up() override;
  void end() override { child_.end(); }

  std::optional<Mistake> run(const Work& work, Queue& queue) override;

  // A History holds only the sample's frame.
  WarpTrace trace(const std::shared_ptr<const Build>& build, const Settings& settings,
                  const Sample& sample, ThreadChoice thread);

 private:
  // The reply starts with the mistake.
  Message ask(std::string_view verb, const Work& work, ThreadChoice thread = {});

  std::stop_token stop_;
  Child child_;
  std::shared_ptr<const Build> loaded_;  // The child's.
};

}  // namespace filterscope::user_kernel
