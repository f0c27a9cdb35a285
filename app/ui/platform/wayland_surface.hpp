#pragma once

#include <memory>

struct GLFWmonitor;
struct GLFWwindow;
struct wl_callback;
struct wl_display;
struct wl_surface;

namespace filterscope {

// What a Wayland compositor knows of a window and GLFW does not pass on: when it wants the next
// frame, and which monitor the window is on. GLFW's event loop delivers the answers, so it belongs
// to the main thread.
class WaylandSurface {
 public:
  // Null unless it is a Wayland window, which must outlive the result.
  static std::unique_ptr<WaylandSurface> of(GLFWwindow* window);

  WaylandSurface(GLFWwindow* window, wl_display* display, wl_surface* surface)
      : window_(window), display_(display), surface_(surface) {}
  WaylandSurface(const WaylandSurface&) = delete;
  WaylandSurface& operator=(const WaylandSurface&) = delete;
  ~WaylandSurface();

  // Swaps the buffers, whose swap interval must be 0, and waits until the compositor wants another
  // frame. It never wants one of a hidden window, so unlike the driver's wait this has a timeout.
  void swap();

  // The monitor that shows this point of the window; null if the compositor does not say.
  GLFWmonitor* monitor_at(int x, int y) const;

 private:
  GLFWwindow* window_;
  wl_display* display_;
  wl_surface* surface_;
  wl_callback* frame_callback_ = nullptr;  // Owned until it is answered.
};

}  // namespace filterscope
