#pragma once

#include <optional>
#include <string>

#include "tests/support/process.hpp"
#include "tests/ui/desktop.hpp"

namespace filterscope::test {

// Why tests that need a Wayland window must skip; empty if they can run.
std::string why_no_wayland();

// Whether the GLFW that a Wayland window gets is 3.4 or later, and so can set an app id.
bool glfw_has_app_ids();

// A Wayland compositor of the test's own, with the monitors X11-1 and X11-2. An X server gives it a
// keyboard and a pointer, without which GLFW 3.3 crashes.
class PrivateSway {
 public:
  PrivateSway();

  // The command, as a client of it that has a GLFW for Wayland.
  Command connected(Command command) const;
  // The words are sway's, such as "workspace 3". Throws if it refuses.
  void command(const std::string& words) const;
  // Whether a window meets sway's criteria, such as "app_id=filterscope".
  bool has_window(const std::string& criteria) const;
  // The monitor that has a full-screen window; empty if none has.
  std::string full_screen_monitor() const;
  void press(const std::string& key) const { desktop_.act("mousemove 100 100 key " + key); }

 private:
  Outcome ask(std::vector<std::string> arguments) const;

  Desktop desktop_;
  TempDir folder_;
  std::optional<Process> compositor_;
};

}  // namespace filterscope::test
