#pragma once

#include <deque>
#include <mutex>

#include "backend/user_kernel/sandbox.hpp"

namespace filterscope {

template <typename Item>
void keep_newest(std::deque<Item>& items, Item item, std::size_t count) {
  items.push_front(std::move(item));
  if (items.size() > count) items.pop_back();
}

// The newest builds of this process, with the launches that each has passed. Any thread may use it.
class BuildCache {
 public:
  using SharedBuild = std::shared_ptr<const user_kernel::Build>;
  using Launch = std::pair<user_kernel::Settings, Size>;

  // Has `sandbox`, which must be of that kind, compile it unless it is here.
  SharedBuild build(const user_kernel::Source& source, BackendKind kind,
                    user_kernel::Sandbox& sandbox);

  void note_pass(const user_kernel::Source& source, BackendKind kind, const Launch& launch);
  // Null unless it has passed a trial with this launch.
  SharedBuild passed(const user_kernel::Source& source, BackendKind kind, const Launch& launch);

 private:
  struct Entry {
    user_kernel::Source source;
    SharedBuild build;
    std::deque<Launch> passed;
  };

  Entry* entry_for(const user_kernel::Source& source, BackendKind kind);

  std::mutex mutex_;
  std::deque<Entry> entries_;
};

BuildCache& build_cache();

}  // namespace filterscope
