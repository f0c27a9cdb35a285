#include "tests/ui/desktop.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <array>
#include <cstdlib>
#include <iterator>
#include <span>
#include <sstream>
#include <stdexcept>

#include "core/text.hpp"

namespace filterscope::test {

Desktop::Desktop() : display_(nullptr, XCloseDisplay) {
  if (const char* const given = std::getenv("FILTERSCOPE_TEST_DISPLAY")) {
    name_ = given;
  } else {
    server_.emplace(Command{{"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten",
                             "tcp", "-noreset"}});
    eventually([&] { return server_->out_so_far().ends_with('\n'); });
    name_ = ":" + std::string(trimmed(server_->out_so_far()));
  }
  display_.reset(XOpenDisplay(name_.c_str()));
  if (!display_) throw std::runtime_error("there is no X server at " + name_);
  XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });  // A window may go at any moment.
}

void Desktop::act(const std::string& words) const {
  std::istringstream stream("xdotool " + words);
  const Outcome outcome =
      run({{std::istream_iterator<std::string>(stream), {}}, {"DISPLAY=" + name_}});
  if (outcome.status != 0) throw std::runtime_error("xdotool failed: " + outcome.err);
}

void Desktop::type(const std::string& text) const {
  run({{"xdotool", "type", "--", text}, {"DISPLAY=" + name_}});
  act("key Return");
}

unsigned long Desktop::window() const {
  Window root = 0, parent = 0, found = 0;
  Window* children = nullptr;
  unsigned count = 0;
  XQueryTree(display_.get(), DefaultRootWindow(display_.get()), &root, &parent, &children, &count);
  for (const Window child : std::span(children, count)) {
    XWindowAttributes attributes{};
    XGetWindowAttributes(display_.get(), child, &attributes);
    if (attributes.map_state == IsViewable) found = child;
  }
  XFree(children);
  return found;
}

void Desktop::drop(const std::string& path) const {
  Display* const display = display_.get();
  const auto atom = [&](const char* name) {
    return static_cast<long>(XInternAtom(display, name, False));
  };
  const auto source = static_cast<long>(
      XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0));
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  const auto send = [&](const char* type, std::array<long, 5> fields) {
    XEvent event{.xclient = {.type = ClientMessage,
                             .window = window(),
                             .message_type = static_cast<Atom>(atom(type)),
                             .format = 32}};
    std::copy(fields.begin(), fields.end(), event.xclient.data.l);
    XSendEvent(display, window(), False, NoEventMask, &event);
  };
  constexpr long kVersion = 5L << 24;
  send("XdndEnter", {source, kVersion, atom("text/uri-list")});
  send("XdndPosition", {source, 0, 300 << 16 | 300, CurrentTime, atom("XdndActionCopy")});
  send("XdndDrop", {source, 0, CurrentTime});

  XEvent event{};
  if (!eventually([&] { return XCheckTypedEvent(display, SelectionRequest, &event) != 0; })) return;
  const XSelectionRequestEvent request = event.xselectionrequest;
  const std::string uri = "file://" + path + "\r\n";
  XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = request.requestor,
                      .selection = request.selection,
                      .target = request.target,
                      .property = request.property,
                      .time = request.time};
  XSendEvent(display, request.requestor, False, NoEventMask, &event);
  XFlush(display);
}

Image Desktop::grab(int left, int top, Size size) const {
  XImage* const shot = XGetImage(display_.get(), DefaultRootWindow(display_.get()), left, top,
                                 size.width, size.height, AllPlanes, ZPixmap);
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto channel = [pixel = XGetPixel(shot, x, y)](int shift) {
        return static_cast<std::uint8_t>(pixel >> shift);
      };
      image.view()(x, y) = {channel(16), channel(8), channel(0), 255};
    }
  }
  XDestroyImage(shot);
  return image;
}

void use_process_desktop() {
  static const Desktop desktop;
  setenv("DISPLAY", desktop.name().c_str(), 1);
  unsetenv("WAYLAND_DISPLAY");
}

}  // namespace filterscope::test
