#include "filters/user_kernel/kernel_compiler.hpp"

#include <algorithm>
#include <utility>

#include "backend/user_kernel/cpu/cpu_sandbox.hpp"
#include "filters/user_kernel/build_cache.hpp"

namespace filterscope {
namespace {

constexpr std::size_t kResultsKept = 64;  // More than a sweep tries.

BuildResult judge(const BuildRequest& attempt, BackendKind kind, const user_kernel::Sample& sample,
                  user_kernel::Sandbox& sandbox) {
  const KernelFile& file = *attempt.file;
  const int run_line = file.declarations().run_line;
  try {
    const auto build = build_cache().build(*attempt.source, kind, sandbox);
    if (Diagnostics errors = file.errors_in(*build); !errors.empty())
      return {attempt, nullptr, std::move(errors)};
    if (const auto mistake = sandbox.try_out(build, attempt.settings, sample)) {
      const Diagnostics found = describe(*mistake, attempt.size, run_line);
      if (mistake->is_fatal()) return {attempt, nullptr, found};
      if (mistake->kind >= user_kernel::MistakeKind::race) return {attempt, build, {}, found};
    }
    build_cache().note_pass(*attempt.source, kind, {attempt.settings, attempt.size});
    return {attempt, build};
  } catch (const std::exception& error) {
    return {attempt, nullptr, {{run_line, error.what()}}};
  }
}

}  // namespace

KernelCompiler::KernelCompiler(BackendKind kind)
    : kind_(kind), thread_([this](const std::stop_token& stop) { work(stop); }) {}

std::optional<BuildResult> KernelCompiler::find(const BuildRequest& attempt) {
  const Diagnostics& errors = attempt.file->declarations().errors;
  if (!errors.empty()) return BuildResult{attempt, nullptr, errors};

  const std::scoped_lock lock(mutex_);
  std::optional<BuildResult> build_result;
  if (const BuildResult* const own = find_result(attempt)) {
    build_result = *own;
  } else if (auto build =
                 build_cache().passed(*attempt.source, kind_, {attempt.settings, attempt.size})) {
    build_result = {attempt, std::move(build)};
    keep_newest(results_, *build_result, kResultsKept);
  }
  if (build_result && build_result->build) last_good_ = build_result;
  return build_result;
}

void KernelCompiler::submit(const BuildRequest& attempt, user_kernel::Sample sample,
                            std::function<void()> again) {
  const std::scoped_lock lock(mutex_);
  waiting_.reset();
  if (running_ != attempt && find_result(attempt) == nullptr)
    waiting_ = {attempt, std::move(sample), std::move(again)};
  changed_.notify_all();
}

std::optional<BuildResult> KernelCompiler::wait_for(const BuildRequest& attempt,
                                                    const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait(lock, stop, [&] { return find_result(attempt) != nullptr; }))
    return std::nullopt;
  return *find_result(attempt);
}

void KernelCompiler::reject(const BuildRequest& attempt, Diagnostics errors) {
  const std::scoped_lock lock(mutex_);
  keep_newest(results_, {attempt, nullptr, std::move(errors)}, kResultsKept);
  if (last_good_ && last_good_->attempt == attempt) last_good_.reset();
}

std::optional<BuildResult> KernelCompiler::last_good() const {
  const std::scoped_lock lock(mutex_);
  return last_good_;
}

const BuildResult* KernelCompiler::find_result(const BuildRequest& attempt) const {
  const auto found = std::ranges::find(results_, attempt, &BuildResult::attempt);
  return found != results_.end() ? &*found : nullptr;
}

void KernelCompiler::work(const std::stop_token& stop) {
  const std::unique_ptr<user_kernel::Sandbox> sandbox =
      kind_ == BackendKind::cuda ? user_kernel::make_gpu_sandbox(true, stop)
                                 : std::make_unique<user_kernel::CpuSandbox>(stop);
  bool is_watched = false;
  const auto has_order = [&] { return waiting_.has_value(); };
  for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
    if (!changed_.wait_for(lock, stop, std::chrono::seconds(1), has_order)) {
      if (!is_watched) sandbox->end();  // No one edits during an export, and a child holds memory.
      changed_.wait(lock, stop, has_order);
      continue;
    }
    const Job job = *std::exchange(waiting_, std::nullopt);
    running_ = job.attempt;
    is_watched = is_watched || job.again;
    lock.unlock();
    const BuildResult build_result = judge(job.attempt, kind_, job.sample, *sandbox);

    lock.lock();
    running_.reset();
    keep_newest(results_, build_result, kResultsKept);
    if (build_result.build) last_good_ = build_result;
    changed_.notify_all();
    lock.unlock();
    if (job.again && !stop.stop_requested()) {
      job.again();
      sandbox->warm_up();  // The trial may have killed the child.
    }
    lock.lock();
  }
}

}  // namespace filterscope
