#include "filters/user_kernel/build_cache.hpp"

#include <algorithm>

namespace filterscope {

BuildCache::SharedBuild BuildCache::build(const user_kernel::Source& source, BackendKind kind,
                                          user_kernel::Sandbox& sandbox) {
  std::unique_lock lock(mutex_);
  if (const Entry* const entry = entry_for(source, kind)) return entry->build;
  lock.unlock();
  SharedBuild made = std::make_shared<const user_kernel::Build>(sandbox.compile(source));
  lock.lock();
  keep_newest(entries_, {source, made}, 2 * kMaxStages);  // A stage may have one of each kind.
  return made;
}

void BuildCache::note_pass(const user_kernel::Source& source, BackendKind kind,
                           const Launch& launch) {
  constexpr std::size_t kLaunchesKept = 256;
  const std::scoped_lock lock(mutex_);
  if (Entry* const entry = entry_for(source, kind))
    keep_newest(entry->passed, launch, kLaunchesKept);
}

BuildCache::SharedBuild BuildCache::passed(const user_kernel::Source& source, BackendKind kind,
                                           const Launch& launch) {
  const std::scoped_lock lock(mutex_);
  const Entry* const entry = entry_for(source, kind);
  return entry != nullptr && std::ranges::count(entry->passed, launch) > 0 ? entry->build : nullptr;
}

BuildCache::Entry* BuildCache::entry_for(const user_kernel::Source& source, BackendKind kind) {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.build->kind == kind && entry.source == source;
  });
  return found != entries_.end() ? &*found : nullptr;
}

BuildCache& build_cache() {
  static BuildCache shared;
  return shared;
}

}  // namespace filterscope
