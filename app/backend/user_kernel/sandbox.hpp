// A child process that compiles kernels and tries them. A compiler or a kernel cannot be
// interrupted, and after a fault a process cannot use the GPU, but a child can be killed and
// replaced.
#pragma once

#include <chrono>
#include <memory>
#include <stop_token>

#include "backend/user_kernel/build.hpp"
#include "backend/user_kernel/wire.hpp"
#include "core/image.hpp"

namespace filterscope::user_kernel {

// The child is this same program, so its main() must begin with this. In a child it never returns.
void serve_if_sandbox(int argc, const char* const* argv);

// What a trial filters.
struct Sample {
  std::shared_ptr<const Image> picture;  // On the host.
  Moment moment{};
};

// It belongs to one thread, with which the child dies. A call starts the child if there is none.
class Sandbox {
 public:
  // Without `has_gpu` it can only compile. A stop makes any call throw at once.
  explicit Sandbox(bool has_gpu, std::stop_token stop = {});
  ~Sandbox();

  bool has_gpu() const { return has_gpu_; }

  // Starts the child ahead of the next call, which is the one to report a failure.
  void warm_up();
  void end();

  // Throws Error if the compiler is missing, crashes or takes too long.
  Build compile(const Source& source);

  // Throws Error if the kernel cannot be launched, faults or cannot be ended.
  std::optional<Mistake> try_out(const Build& build, const Settings& settings,
                                 const Sample& sample);

 private:
  struct Child;

  void start();
  Message ask(const Message& request, std::chrono::seconds limit, std::string_view what,
              std::string_view remedy);

  bool has_gpu_;
  std::stop_token stop_;
  std::unique_ptr<Child> child_;
};

}  // namespace filterscope::user_kernel
