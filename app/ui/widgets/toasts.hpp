#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "engine/status.hpp"
#include "ui/render/view_transform.hpp"

namespace filterscope {

// Notices that lie over the picture until they have been read or clicked.
class Toasts {
 public:
  void add(Notice notice);
  // Turns an Error into a toast, and returns whether there was none.
  bool attempt(const std::function<void()>& action);
  void draw(const Rect& area);
  // When the next one expires.
  std::optional<Clock::time_point> next_change() const;

 private:
  struct Toast {
    Notice notice;
    Clock::time_point until;
  };

  std::deque<Toast> toasts_;
};

}  // namespace filterscope
