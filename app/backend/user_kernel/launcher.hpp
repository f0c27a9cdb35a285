#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>

#include "backend/queue.hpp"
#include "backend/user_kernel/build.hpp"

namespace filterscope::user_kernel {

// How a frame changes the history of earlier frames.
enum class Past : std::uint8_t {
  forget,
  keep,     // It takes the place of the newest.
  advance,  // It follows the newest.
};

struct Work {
  std::shared_ptr<const Build> build;
  Settings settings;
  ConstImageView in;
  ImageView out;
  Moment moment;
  Past past;
  // After this time on the GPU its loops are ended. A trial's limit is shorter.
  std::chrono::seconds time_limit{4};
  std::stop_token stop;  // It ends a run on the CPU, with an Error.
};

// Runs builds, and keeps the earlier frames for those that ask. It belongs to one thread.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // Waits for the passes to end. Throws Error if the settings are too much for a GPU, and
  // DeviceLost if a kernel faults or cannot be ended. The queue and the build must be of the
  // launcher's back end.
  virtual std::optional<Mistake> run(const Work& work, Queue& queue) = 0;
};

// It runs them in this process.
std::unique_ptr<Launcher> make_gpu_launcher();

}  // namespace filterscope::user_kernel
