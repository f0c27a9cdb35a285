#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/image.hpp"
#include "tests/support/process.hpp"

struct _XDisplay;

namespace filterscope::test {

// An X server with no window manager, so a window opens at its top left corner. It is a private
// Xvfb, or the one that FILTERSCOPE_TEST_DISPLAY names.
class Desktop {
 public:
  Desktop();

  const std::string& name() const { return name_; }
  // Sends real input events; the words are xdotool's, such as "mousemove 10 20 click 1".
  void act(const std::string& words) const;
  // Ends with Enter.
  void type(const std::string& text) const;
  // Drags a file onto the window, as a file manager does.
  void drop(const std::string& path) const;

  unsigned long window() const;  // 0 if there is none.
  bool has_window() const { return window() != 0; }
  Image grab(int left, int top, Size size) const;

 private:
  std::optional<Process> server_;
  std::string name_;
  std::unique_ptr<_XDisplay, int (*)(_XDisplay*)> display_;
};

// Gives this process's own windows an X server. It can lose one only once, so all tests share it.
void use_process_desktop();

}  // namespace filterscope::test
