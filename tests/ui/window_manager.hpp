#pragma once

#include <memory>

#include "tests/ui/desktop.hpp"

namespace filterscope::test {

// The two things that tests need of a window manager, for the one window of a Desktop.
class WindowManager {
 public:
  explicit WindowManager(const Desktop& desktop);

  void resize(Size size) const;
  // Waits until the program next handles its events. False if it has gone, or hangs.
  bool ping() const;

 private:
  const Desktop& desktop_;
  std::unique_ptr<_XDisplay, int (*)(_XDisplay*)> display_;
  unsigned long window_;
};

}  // namespace filterscope::test
