#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "backend/live/sandbox.hpp"
#include "filters/kernel/kernel_file.hpp"

namespace filterscope {

// One way to launch a file. Each is tried before this process risks it, so a value that makes a
// kernel fault or loop is caught as surely as an edit that does.
struct Attempt {
  std::shared_ptr<const KernelFile> file;
  std::shared_ptr<const live::Source> source;
  live::Settings settings;
  Size size;

  bool operator==(const Attempt& other) const {
    return file == other.file && *source == *other.source && settings == other.settings &&
           size == other.size;
  }
};

struct Verdict {
  Attempt attempt;
  std::shared_ptr<const live::Build> build;  // Null if there are errors.
  Diagnostics errors;
};

// Compiles and tries a stage's attempts on a thread of its own. All workshops share what passed.
class Workshop {
 public:
  // Without `has_gpu` it only compiles.
  explicit Workshop(bool has_gpu);

  // The verdict, if it is known.
  std::optional<Verdict> find(const Attempt& attempt);
  // Asks for one, in place of any that has not been begun. That thread calls `again` after it.
  void submit(const Attempt& attempt, live::Sample sample, std::function<void()> again);
  Verdict wait_for(const Attempt& attempt);

  // Overturns a verdict, for a mistake that a later frame brought out.
  void reject(const Attempt& attempt, Diagnostics errors);

  // The last that passed.
  std::optional<Verdict> last_good() const;

 private:
  struct Order {
    Attempt attempt;
    live::Sample sample;
    std::function<void()> again;
  };

  void work(const std::stop_token& stop);
  const Verdict* recall(const Attempt& attempt) const;

  const bool has_gpu_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Order> waiting_;
  std::optional<Attempt> in_hand_;
  std::deque<Verdict> verdicts_;  // The newest few.
  std::optional<Verdict> last_good_;
  std::jthread thread_;
};

}  // namespace filterscope
