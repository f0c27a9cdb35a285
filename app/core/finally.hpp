#pragma once

#include <utility>

namespace filterscope {

// Runs an action when its scope is left, whether by a return or by an exception.
template <typename Action>
class Finally {
 public:
  explicit Finally(Action action) : action_(std::move(action)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { action_(); }

 private:
  Action action_;
};

}  // namespace filterscope
