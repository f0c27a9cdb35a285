#include "filters/user_kernel/kernel_compiler.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace filterscope {
namespace {

constexpr std::size_t kResultsKept = 64;  // More than a sweep tries.
constexpr std::size_t kLaunchesKept = 256;

template <typename Item>
void keep_newest(std::deque<Item>& items, Item item, std::size_t count) {
  items.push_front(std::move(item));
  if (items.size() > count) items.pop_back();
}

// The newest builds of this process, with the launches that each has passed.
class BuildCache {
 public:
  struct Found {
    std::shared_ptr<const user_kernel::Build> build;
    bool has_passed = false;
  };

  Found find(const BuildRequest& attempt, bool has_gpu) {
    const std::scoped_lock lock(mutex_);
    const Entry* const entry = entry_for(attempt, has_gpu);
    if (entry == nullptr) return {};
    return {entry->build, std::ranges::count(entry->passed, launch_of(attempt)) > 0};
  }

  void add(const BuildRequest& attempt, bool has_gpu,
           std::shared_ptr<const user_kernel::Build> build) {
    const std::scoped_lock lock(mutex_);
    keep_newest(entries_, {attempt.source, has_gpu, std::move(build)}, kMaxStages);
  }

  void note_pass(const BuildRequest& attempt, bool has_gpu) {
    const std::scoped_lock lock(mutex_);
    if (Entry* const entry = entry_for(attempt, has_gpu)) {
      keep_newest(entry->passed, launch_of(attempt), kLaunchesKept);
    }
  }

 private:
  using Launch = std::pair<user_kernel::Settings, Size>;
  struct Entry {
    std::shared_ptr<const user_kernel::Source> source;
    bool has_gpu;
    std::shared_ptr<const user_kernel::Build> build;
    std::deque<Launch> passed;
  };

  static Launch launch_of(const BuildRequest& attempt) { return {attempt.settings, attempt.size}; }

  Entry* entry_for(const BuildRequest& attempt, bool has_gpu) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.has_gpu == has_gpu && *entry.source == *attempt.source;
    });
    return found != entries_.end() ? &*found : nullptr;
  }

  std::mutex mutex_;
  std::deque<Entry> entries_;
};

BuildCache& build_cache() {
  static BuildCache shared;
  return shared;
}

BuildResult judge(const BuildRequest& attempt, const user_kernel::Sample& sample,
                  user_kernel::Sandbox& sandbox) {
  const KernelFile& file = *attempt.file;
  const bool has_gpu = sandbox.has_gpu();
  try {
    std::shared_ptr<const user_kernel::Build> build = build_cache().find(attempt, has_gpu).build;
    if (!build) {
      build = std::make_shared<const user_kernel::Build>(sandbox.compile(*attempt.source));
      build_cache().add(attempt, has_gpu, build);
    }
    Diagnostics errors = file.judge(*build);
    std::erase_if(errors, [](const Diagnostic& each) { return each.is_warning; });
    if (!errors.empty()) return {attempt, nullptr, errors};
    const std::optional<user_kernel::Mistake> mistake =
        has_gpu ? sandbox.try_out(*build, attempt.settings, sample) : std::nullopt;
    if (mistake && mistake->is_fatal()) {
      return {attempt, nullptr, {describe(*mistake, attempt.size)}};
    }
    build_cache().note_pass(attempt, has_gpu);
    return {attempt, build};
  } catch (const std::exception& error) {
    return {attempt, nullptr, {{file.declarations().run_line, error.what()}}};
  }
}

}  // namespace

KernelCompiler::KernelCompiler(bool has_gpu)
    : has_gpu_(has_gpu), thread_([this](const std::stop_token& stop) { work(stop); }) {}

std::optional<BuildResult> KernelCompiler::find(const BuildRequest& attempt) {
  const Diagnostics& errors = attempt.file->declarations().errors;
  if (!errors.empty()) return BuildResult{attempt, nullptr, errors};

  const std::scoped_lock lock(mutex_);
  std::optional<BuildResult> build_result;
  if (const BuildResult* const own = find_result(attempt)) {
    build_result = *own;
  } else if (const BuildCache::Found found = build_cache().find(attempt, has_gpu_);
             found.has_passed) {
    build_result = {attempt, found.build};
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

BuildResult KernelCompiler::wait_for(const BuildRequest& attempt) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return find_result(attempt) != nullptr; });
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
  user_kernel::Sandbox sandbox(has_gpu_, stop);
  bool is_watched = false;
  const auto has_order = [&] { return waiting_.has_value(); };
  for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
    if (!changed_.wait_for(lock, stop, std::chrono::seconds(1), has_order)) {
      if (!is_watched) sandbox.end();  // No one edits during an export, and a child holds memory.
      changed_.wait(lock, stop, has_order);
      continue;
    }
    const Job job = *std::exchange(waiting_, std::nullopt);
    running_ = job.attempt;
    is_watched = is_watched || job.again;
    lock.unlock();
    const BuildResult build_result = judge(job.attempt, job.sample, sandbox);

    lock.lock();
    running_.reset();
    keep_newest(results_, build_result, kResultsKept);
    if (build_result.build) last_good_ = build_result;
    changed_.notify_all();
    lock.unlock();
    if (job.again && !stop.stop_requested()) {
      job.again();
      sandbox.warm_up();  // The trial may have killed the child.
    }
    lock.lock();
  }
}

}  // namespace filterscope
