#include "tests/ui/window_manager.hpp"

#include <X11/Xlib.h>

namespace filterscope::test {

WindowManager::WindowManager(const Desktop& desktop)
    : desktop_(desktop),
      display_(XOpenDisplay(desktop.name().c_str()), XCloseDisplay),
      window_(desktop.window()) {
  // The answer to a ping is sent to the root window.
  XSelectInput(display_.get(), DefaultRootWindow(display_.get()), SubstructureNotifyMask);
}

void WindowManager::resize(Size size) const {
  XResizeWindow(display_.get(), window_, size.width, size.height);
  XSync(display_.get(), False);
}

bool WindowManager::ping() const {
  Display* const display = display_.get();
  XEvent event{.xclient = {.type = ClientMessage,
                           .window = window_,
                           .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                           .format = 32}};
  event.xclient.data.l[0] = static_cast<long>(XInternAtom(display, "_NET_WM_PING", False));
  XSendEvent(display, window_, False, NoEventMask, &event);
  bool has_answered = false;
  eventually([&] {
    has_answered = XCheckTypedEvent(display, ClientMessage, &event) != 0;
    return has_answered || !desktop_.has_window();
  });
  return has_answered;
}

}  // namespace filterscope::test
