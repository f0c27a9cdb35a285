#pragma once

#include <deque>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "filterscope/view.hpp"
#include "ui/platform/wayland_surface.hpp"

struct GLFWwindow;

namespace filterscope {

// Input, in GLFW's codes. Positions are in device pixels.
namespace input {
struct Move {
  double x, y;
};
struct Button {
  int button, action, mods;
};
struct Scroll {
  double x, y;
};
struct Key {
  int key, scancode, action, mods;
};
struct Text {
  unsigned codepoint;
};
struct Enter {
  bool entered;
};
struct Focus {
  bool focused;
};
struct Repaint {};  // The window was uncovered, resized or moved to another display.
using Event = std::variant<Move, Button, Scroll, Key, Text, Enter, Focus, Repaint>;
}  // namespace input

// A window with a current OpenGL 3.3 context. There is one at a time, on the main thread.
class Window {
 public:
  enum class Visibility : std::uint8_t { shown, hidden };

  // `size` is multiplied by the display's scale; a shown window is kept within the screen. Throws
  // Error if there is no display or no OpenGL.
  Window(Size size, Visibility visibility);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() = default;

  GLFWwindow* handle() const { return handle_.get(); }
  Size size() const;  // In device pixels.
  // In units of layout, as it is when not full screen.
  Size usual_size() const;
  // Device pixels for each unit of layout: the display's scale, or FILTERSCOPE_SCALE.
  float scale() const;
  bool is_minimised() const;
  void set_title(const std::string& title);
  // On the monitor that has the window's centre.
  void toggle_full_screen();
  // Waits for the display, but not for long if the window is hidden.
  void swap();

  // Gathers input, waiting at most this long for some or for wake().
  void wait(double seconds);
  // Any thread may call it while the window exists.
  static void wake();

  // What has happened and was not yet taken, oldest first.
  std::deque<input::Event>& events() { return events_; }
  std::vector<std::string> take_dropped_files();
  bool take_close_request();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };
  struct Placement {
    int x = 0, y = 0, width = 0, height = 0;
  };

  void listen();
  void fit_to_screen(Size size);

  float chosen_scale_;  // 0 for the display's.
  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
  std::unique_ptr<WaylandSurface> wayland_;  // Null on X11.
  std::string title_;
  Placement before_full_screen_;
  std::deque<input::Event> events_;
  std::vector<std::string> dropped_;
};

}  // namespace filterscope
