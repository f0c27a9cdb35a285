// Where a kernel is compiled and tried, so that its mistakes cannot harm this process.
#pragma once

#include <chrono>
#include <memory>
#include <stop_token>

#include "backend/user_kernel/build.hpp"
#include "core/frame.hpp"

namespace filterscope::user_kernel {

inline constexpr std::chrono::seconds kCompileLimit{20};
inline constexpr std::chrono::seconds kTrialLimit{2};

inline Moment moment_of(const Frame& frame) {
  return {static_cast<int>(frame.time.index), static_cast<float>(frame.time.seconds())};
}

// What a trial filters.
struct Sample {
  std::shared_ptr<const Image> picture;  // On the host.
  Moment moment{};
};

// It belongs to one thread. A call starts its child process if there is none.
class Sandbox {
 public:
  virtual ~Sandbox() = default;

  // Throws Error if the compiler is missing, crashes or takes too long.
  virtual Build compile(const Source& source) = 0;

  // Runs the checked build. Throws Error if the kernel cannot be launched, faults or cannot be
  // ended.
  virtual std::optional<Mistake> try_out(const std::shared_ptr<const Build>& build,
                                         const Settings& settings, const Sample& sample) = 0;

  // Starts the child ahead of the next call, which is the one to report a failure.
  virtual void warm_up() = 0;
  virtual void end() = 0;
};

// Without `has_gpu` it can only compile. A stop makes any call throw at once.
std::unique_ptr<Sandbox> make_gpu_sandbox(bool has_gpu, std::stop_token stop = {});

}  // namespace filterscope::user_kernel
