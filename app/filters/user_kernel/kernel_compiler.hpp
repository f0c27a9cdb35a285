#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "backend/user_kernel/sandbox.hpp"
#include "filters/user_kernel/kernel_file.hpp"

namespace filterscope {

// One way to launch a file. Each is tried in a child process first, so a value that makes a
// kernel fault or loop is caught as surely as an edit that does.
struct BuildRequest {
  std::shared_ptr<const KernelFile> file;
  std::shared_ptr<const user_kernel::Source> source;
  user_kernel::Settings settings;
  Size size;

  bool operator==(const BuildRequest& other) const {
    return file == other.file && *source == *other.source && settings == other.settings &&
           size == other.size;
  }
};

struct BuildResult {
  BuildRequest attempt;
  std::shared_ptr<const user_kernel::Build> build;  // Null if there are errors.
  Diagnostics errors;
  Diagnostics hazards;  // A race or a skipped barrier, which only a trial on the CPU finds.
};

// Compiles and tries a stage's requests on a thread of its own. All instances share the builds
// that passed.
class KernelCompiler {
 public:
  explicit KernelCompiler(BackendKind kind);

  // Absent until the request has been compiled and tried.
  std::optional<BuildResult> find(const BuildRequest& attempt);
  // Replaces any request that has not begun. The thread calls `again` once it has the result.
  void submit(const BuildRequest& attempt, user_kernel::Sample sample, std::function<void()> again);
  // Absent after a stop.
  std::optional<BuildResult> wait_for(const BuildRequest& attempt, const std::stop_token& stop);

  // Marks a build as failed, for a mistake that only a later frame showed.
  void reject(const BuildRequest& attempt, Diagnostics errors);

  // The last that passed.
  std::optional<BuildResult> last_good() const;

 private:
  struct Job {
    BuildRequest attempt;
    user_kernel::Sample sample;
    std::function<void()> again;
  };

  void work(const std::stop_token& stop);
  const BuildResult* find_result(const BuildRequest& attempt) const;

  const BackendKind kind_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Job> waiting_;
  std::optional<BuildRequest> running_;
  std::deque<BuildResult> results_;  // The newest few.
  std::optional<BuildResult> last_good_;
  std::jthread thread_;
};

}  // namespace filterscope
