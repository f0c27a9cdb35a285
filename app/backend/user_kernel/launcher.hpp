#pragma once

#include <chrono>
#include <memory>
#include <optional>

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
  // After this time its `while` loops are ended. A trial's limit is shorter.
  std::chrono::seconds time_limit{4};
};

// Runs builds in this process, and keeps the earlier frames for those that ask.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // Waits for the passes to end. Throws Error if the settings are too much for the GPU, and
  // DeviceLost if a kernel faults or cannot be ended. The queue must be the CUDA back end's.
  virtual std::optional<Mistake> run(const Work& work, Queue& queue) = 0;
};

std::unique_ptr<Launcher> make_launcher();

}  // namespace filterscope::user_kernel
