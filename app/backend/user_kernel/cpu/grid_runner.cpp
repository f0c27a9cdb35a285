#include "backend/user_kernel/cpu/grid_runner.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>

#include "backend/user_kernel/sandbox.hpp"
#include "kernels/cpu/parallel.hpp"

namespace filterscope::user_kernel {
namespace {

// Each can have 1024 fibres of two mappings, and a process has 65530 mappings.
constexpr int kMostWorkers = 16;

thread_local std::atomic<bool>* has_faulted = nullptr;

// No call can resume a thread that faulted, so it stays here and the others report it.
void on_fault(int /*signal*/) {
  if (has_faulted == nullptr) _exit(1);
  *has_faulted = true;
  for (;;) pause();
}

// Only the time that a thread has had a core counts, so a busy computer does not look like a loop.
std::chrono::nanoseconds time_used_by(std::thread& thread) {
  clockid_t clock{};
  timespec used{};
  if (pthread_getcpuclockid(thread.native_handle(), &clock) == 0) clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

// Fatal ones come first, and then the lowest block, so that every run reports the same.
auto rank_of(const Mistake& mistake, std::size_t block) {
  return std::pair(!mistake.is_fatal(), block);
}

}  // namespace

struct GridRunner::Job {
  BlockWork work;
  std::vector<Index> blocks;
  Monitor* monitor = nullptr;
  std::optional<int> only_warp;

  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::condition_variable finished;
  std::size_t workers_left = 0;
  std::optional<Mistake> mistake;
  std::size_t block_of_mistake = 0;
};

struct GridRunner::Worker {
  BlockRunner runner;
  std::vector<char> signal_stack = std::vector<char>(64 << 10);  // The fibre's may have overflowed.
  std::thread thread;
  std::atomic<std::size_t> block = 0;
  std::atomic<bool> has_faulted = false;

  // The watch's record of when it moved on to a block.
  std::size_t seen_block = 0;
  std::chrono::nanoseconds seen_at{};
};

GridRunner::GridRunner() {
  struct sigaction action {};
  action.sa_handler = on_fault;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

GridRunner::Outcome GridRunner::run(const BlockWork& work, std::vector<Index> blocks,
                                    Monitor* monitor, std::optional<int> only_warp) {
  const std::size_t count =
      std::min<std::size_t>(std::min(thread_count(), kMostWorkers), blocks.size());
  while (workers_.size() < count) workers_.push_back(std::make_shared<Worker>());
  const std::span busy = std::span(workers_).first(count);
  const auto job = std::make_shared<Job>();
  job->work = work;
  job->blocks = std::move(blocks);
  job->monitor = monitor;
  job->only_warp = only_warp;
  job->workers_left = count;
  for (const std::shared_ptr<Worker>& worker : busy) {
    worker->seen_block = worker->block = SIZE_MAX;
    worker->seen_at = {};
    worker->thread = std::thread([job, worker] { work_on(*job, *worker); });
  }

  if (const std::optional<Outcome> loss = watch(*job, busy)) {
    job->next = job->blocks.size();
    for (const std::shared_ptr<Worker>& worker : busy) worker->thread.detach();
    workers_.clear();
    alarm(20);  // In case the kernel has damaged what the reply needs.
    return *loss;
  }
  for (const std::shared_ptr<Worker>& worker : busy) worker->thread.join();
  return {job->mistake, job->blocks[job->block_of_mistake]};
}

void GridRunner::work_on(Job& job, Worker& worker) {
  const stack_t stack{.ss_sp = worker.signal_stack.data(), .ss_size = worker.signal_stack.size()};
  sigaltstack(&stack, nullptr);
  has_faulted = &worker.has_faulted;

  static const std::vector<std::byte> kPattern(kCanaryBytes, std::byte{0xA5});
  std::byte* const canary = &job.work.library->dynamic_shared()[job.work.place.shared_bytes];
  std::ranges::copy(kPattern, canary);

  for (std::size_t block = 0; (block = job.next++) < job.blocks.size();) {
    worker.block = block;
    std::optional<Mistake> mistake =
        worker.runner.run(job.work, job.blocks[block], job.monitor, job.only_warp);
    if (!is_fatal(mistake) && std::memcmp(canary, kPattern.data(), kCanaryBytes) != 0)
      mistake = {0, MistakeKind::pointer};
    if (!mistake) continue;
    if (mistake->is_fatal()) job.next = job.blocks.size();
    const std::scoped_lock lock(job.mutex);
    if (!job.mistake || rank_of(*mistake, block) < rank_of(*job.mistake, job.block_of_mistake)) {
      job.mistake = mistake;
      job.block_of_mistake = block;
    }
  }
  const stack_t none{.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
  const std::scoped_lock lock(job.mutex);
  --job.workers_left;
  job.finished.notify_one();
}

// Waits for the job to end, or returns why it cannot.
std::optional<GridRunner::Outcome> GridRunner::watch(
    Job& job, std::span<const std::shared_ptr<Worker>> busy) {
  // A monitor counts its steps, and they are slow.
  const auto limit = job.monitor != nullptr ? 5 * kTrialLimit : kTrialLimit;
  std::unique_lock lock(job.mutex);
  while (!job.finished.wait_for(lock, std::chrono::milliseconds(20),
                                [&] { return job.workers_left == 0; })) {
    for (const std::shared_ptr<Worker>& worker : busy) {
      const std::size_t block = worker->block;
      const std::chrono::nanoseconds used = time_used_by(worker->thread);
      if (std::exchange(worker->seen_block, block) != block) worker->seen_at = used;
      if (block == SIZE_MAX) continue;
      if (worker->has_faulted) return {{Mistake{0, MistakeKind::crash}, job.blocks[block]}};
      if (used - worker->seen_at > limit)
        return {{Mistake{0, MistakeKind::loop}, job.blocks[block]}};
    }
  }
  return std::nullopt;
}

}  // namespace filterscope::user_kernel
