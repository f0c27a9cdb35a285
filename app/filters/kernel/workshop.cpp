#include "filters/kernel/workshop.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace filterscope {
namespace {

constexpr std::size_t kVerdictsKept = 64;  // More than a sweep tries.
constexpr std::size_t kLaunchesKept = 256;

template <typename Item>
void keep_newest(std::deque<Item>& items, Item item, std::size_t count) {
  items.push_front(std::move(item));
  if (items.size() > count) items.pop_back();
}

// The newest builds of this process, with the launches that each has survived.
class Shelf {
 public:
  struct Found {
    std::shared_ptr<const live::Build> build;
    bool has_passed = false;
  };

  Found find(const Attempt& attempt, bool has_gpu) {
    const std::scoped_lock lock(mutex_);
    const Entry* const entry = entry_for(attempt, has_gpu);
    if (entry == nullptr) return {};
    return {entry->build, std::ranges::count(entry->passed, launch_of(attempt)) > 0};
  }

  void add(const Attempt& attempt, bool has_gpu, std::shared_ptr<const live::Build> build) {
    const std::scoped_lock lock(mutex_);
    keep_newest(entries_, {attempt.source, has_gpu, std::move(build)}, kMaxStages);
  }

  void note_pass(const Attempt& attempt, bool has_gpu) {
    const std::scoped_lock lock(mutex_);
    if (Entry* const entry = entry_for(attempt, has_gpu)) {
      keep_newest(entry->passed, launch_of(attempt), kLaunchesKept);
    }
  }

 private:
  using Launch = std::pair<live::Settings, Size>;
  struct Entry {
    std::shared_ptr<const live::Source> source;
    bool has_gpu;
    std::shared_ptr<const live::Build> build;
    std::deque<Launch> passed;
  };

  static Launch launch_of(const Attempt& attempt) { return {attempt.settings, attempt.size}; }

  Entry* entry_for(const Attempt& attempt, bool has_gpu) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.has_gpu == has_gpu && *entry.source == *attempt.source;
    });
    return found != entries_.end() ? &*found : nullptr;
  }

  std::mutex mutex_;
  std::deque<Entry> entries_;
};

Shelf& shelf() {
  static Shelf shared;
  return shared;
}

Verdict judge(const Attempt& attempt, const live::Sample& sample, live::Sandbox& sandbox) {
  const KernelFile& file = *attempt.file;
  const bool has_gpu = sandbox.has_gpu();
  try {
    std::shared_ptr<const live::Build> build = shelf().find(attempt, has_gpu).build;
    if (!build) {
      build = std::make_shared<const live::Build>(sandbox.compile(*attempt.source));
      shelf().add(attempt, has_gpu, build);
    }
    Diagnostics errors = file.judge(*build);
    std::erase_if(errors, [](const Diagnostic& each) { return each.is_warning; });
    if (!errors.empty()) return {attempt, nullptr, errors};
    const std::optional<live::Mistake> mistake =
        has_gpu ? sandbox.try_out(*build, attempt.settings, sample) : std::nullopt;
    if (mistake && mistake->is_fatal()) {
      return {attempt, nullptr, {describe(*mistake, attempt.size)}};
    }
    shelf().note_pass(attempt, has_gpu);
    return {attempt, build};
  } catch (const std::exception& error) {
    return {attempt, nullptr, {{file.declarations().run_line, error.what()}}};
  }
}

}  // namespace

Workshop::Workshop(bool has_gpu)
    : has_gpu_(has_gpu), thread_([this](const std::stop_token& stop) { work(stop); }) {}

std::optional<Verdict> Workshop::find(const Attempt& attempt) {
  const Diagnostics& errors = attempt.file->declarations().errors;
  if (!errors.empty()) return Verdict{attempt, nullptr, errors};

  const std::scoped_lock lock(mutex_);
  std::optional<Verdict> verdict;
  if (const Verdict* const own = recall(attempt)) {
    verdict = *own;
  } else if (const Shelf::Found found = shelf().find(attempt, has_gpu_); found.has_passed) {
    verdict = {attempt, found.build};
    keep_newest(verdicts_, *verdict, kVerdictsKept);
  }
  if (verdict && verdict->build) last_good_ = verdict;
  return verdict;
}

void Workshop::submit(const Attempt& attempt, live::Sample sample, std::function<void()> again) {
  const std::scoped_lock lock(mutex_);
  waiting_.reset();
  if (in_hand_ != attempt && recall(attempt) == nullptr)
    waiting_ = {attempt, std::move(sample), std::move(again)};
  changed_.notify_all();
}

Verdict Workshop::wait_for(const Attempt& attempt) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return recall(attempt) != nullptr; });
  return *recall(attempt);
}

void Workshop::reject(const Attempt& attempt, Diagnostics errors) {
  const std::scoped_lock lock(mutex_);
  keep_newest(verdicts_, {attempt, nullptr, std::move(errors)}, kVerdictsKept);
  if (last_good_ && last_good_->attempt == attempt) last_good_.reset();
}

std::optional<Verdict> Workshop::last_good() const {
  const std::scoped_lock lock(mutex_);
  return last_good_;
}

const Verdict* Workshop::recall(const Attempt& attempt) const {
  const auto found = std::ranges::find(verdicts_, attempt, &Verdict::attempt);
  return found != verdicts_.end() ? &*found : nullptr;
}

void Workshop::work(const std::stop_token& stop) {
  live::Sandbox sandbox(has_gpu_, stop);
  bool is_watched = false;
  const auto has_order = [&] { return waiting_.has_value(); };
  for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
    if (!changed_.wait_for(lock, stop, std::chrono::seconds(1), has_order)) {
      if (!is_watched) sandbox.end();  // No one edits during an export, and a child holds memory.
      changed_.wait(lock, stop, has_order);
      continue;
    }
    const Order order = *std::exchange(waiting_, std::nullopt);
    in_hand_ = order.attempt;
    is_watched = is_watched || order.again;
    lock.unlock();
    const Verdict verdict = judge(order.attempt, order.sample, sandbox);

    lock.lock();
    in_hand_.reset();
    keep_newest(verdicts_, verdict, kVerdictsKept);
    if (verdict.build) last_good_ = verdict;
    changed_.notify_all();
    lock.unlock();
    if (order.again && !stop.stop_requested()) {
      order.again();
      sandbox.warm_up();  // In case the trial cost a child.
    }
    lock.lock();
  }
}

}  // namespace filterscope
