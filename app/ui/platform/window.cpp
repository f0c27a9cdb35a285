#include "ui/platform/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "core/param.hpp"

namespace filterscope {
namespace {

constexpr Size kSmallest{800, 480};

// A desktop finds the window's icon and name in the desktop entry that is called this.
constexpr const char* kAppId = "filterscope";
// GLFW_WAYLAND_APP_ID, which is new in 3.4. The library may be newer than the headers were.
constexpr int kWaylandAppIdHint = 0x00026001;

const char* last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

float scale_from_environment() {
  const Param scale{.key = "FILTERSCOPE_SCALE", .kind = Number{.min = 0.5, .max = 4}};
  const char* const text = std::getenv(scale.key.c_str());
  if (text == nullptr || *text == '\0') return 0;
  return static_cast<float>(std::get<double>(scale.parse(text)));
}

GLFWwindow* create_window(Size size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  for (const int hint : {GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME, kWaylandAppIdHint})
    glfwWindowHintString(hint, kAppId);
  GLFWwindow* window = glfwCreateWindow(size.width, size.height, "filterscope", nullptr, nullptr);
  if (window != nullptr) return window;
  throw Error(fmt::format(
      "this display has no OpenGL 3.3 ({}); install a graphics driver, or write a file with -o",
      last_glfw_error()));
}

// 1 on X11. Wayland measures windows in units that are already scaled.
double pixels_per_unit(GLFWwindow* window) {
  int units = 0;
  int pixels = 0;
  glfwGetWindowSize(window, &units, nullptr);
  glfwGetFramebufferSize(window, &pixels, nullptr);
  return units > 0 && pixels > 0 ? static_cast<double>(pixels) / units : 1;
}

// Null if no monitor has that point.
GLFWmonitor* monitor_at(int x, int y) {
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    int left = 0, top = 0, width = 0, height = 0;
    glfwGetMonitorWorkarea(monitor, &left, &top, &width, &height);
    if (x >= left && x < left + width && y >= top && y < top + height) return monitor;
  }
  return nullptr;
}

Window& owner(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

template <typename Event, typename... Fields>
void record(GLFWwindow* window, Fields... fields) {
  owner(window).events().emplace_back(Event{fields...});
}

}  // namespace

Window::Library::Library() {
#ifdef GLFW_PLATFORM
  // From 3.4 on, GLFW would try Wayland even so, and its library would complain.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_TRUE) return;
  throw Error(fmt::format("there is no display for a window ({}); write a file with -o instead",
                          last_glfw_error()));
}

Window::Library::~Library() {
  glfwTerminate();
}

Window::Window(Size size, Visibility visibility)
    : chosen_scale_(scale_from_environment()), handle_(create_window(size), glfwDestroyWindow) {
  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) {
    throw Error("OpenGL did not load; reinstall the graphics driver, or write a file with -o");
  }
  if (visibility == Visibility::hidden) return;
  wayland_ = WaylandSurface::of(handle());
  glfwSwapInterval(wayland_ ? 0 : 1);
  listen();
  fit_to_screen(size);
  glfwShowWindow(handle());
}

void Window::listen() {
  glfwSetWindowUserPointer(handle(), this);
  glfwSetMouseButtonCallback(handle(), record<input::Button>);
  glfwSetScrollCallback(handle(), record<input::Scroll>);
  glfwSetKeyCallback(handle(), record<input::Key>);
  glfwSetCharCallback(handle(), record<input::Text>);
  glfwSetWindowRefreshCallback(handle(), record<input::Repaint>);
  glfwSetFramebufferSizeCallback(handle(), [](auto* w, int, int) { record<input::Repaint>(w); });
  glfwSetWindowContentScaleCallback(handle(),
                                    [](auto* w, float, float) { record<input::Repaint>(w); });
  glfwSetCursorEnterCallback(handle(), [](auto* w, int in) { record<input::Enter>(w, in != 0); });
  glfwSetWindowFocusCallback(handle(), [](auto* w, int in) { record<input::Focus>(w, in != 0); });
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
    const double factor = pixels_per_unit(window);
    record<input::Move>(window, x * factor, y * factor);
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    owner(window).dropped_.assign(paths, paths + count);
    record<input::Repaint>(window);
  });
}

void Window::fit_to_screen(Size size) {
  const double factor = scale() / pixels_per_unit(handle());
  Size screen{1 << 14, 1 << 14};
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.width, &screen.height);
  }
  const auto on_screen = [&](Size wanted) {
    return Size{std::min(static_cast<int>(wanted.width * factor), screen.width),
                std::min(static_cast<int>(wanted.height * factor), screen.height)};
  };
  const Size least = on_screen(kSmallest);
  glfwSetWindowSizeLimits(handle(), least.width, least.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowSize(handle(), std::max(on_screen(size).width, least.width),
                    std::max(on_screen(size).height, least.height));
}

Size Window::size() const {
  Size size;
  glfwGetFramebufferSize(handle(), &size.width, &size.height);
  return size;
}

Size Window::usual_size() const {
  Size units{before_full_screen_.width, before_full_screen_.height};
  if (glfwGetWindowMonitor(handle()) == nullptr)
    glfwGetWindowSize(handle(), &units.width, &units.height);
  const double factor = pixels_per_unit(handle()) / scale();
  return {static_cast<int>(std::lround(units.width * factor)),
          static_cast<int>(std::lround(units.height * factor))};
}

float Window::scale() const {
  if (chosen_scale_ > 0) return chosen_scale_;
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return std::clamp(scale, 0.5F, 4.0F);
}

bool Window::is_minimised() const {
  return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

void Window::toggle_full_screen() {
  auto& [x, y, width, height] = before_full_screen_;
  if (glfwGetWindowMonitor(handle()) != nullptr) {
    glfwSetWindowMonitor(handle(), nullptr, x, y, width, height, GLFW_DONT_CARE);
    return;
  }
  if (!wayland_) glfwGetWindowPos(handle(), &x, &y);
  glfwGetWindowSize(handle(), &width, &height);
  GLFWmonitor* monitor = wayland_ ? wayland_->monitor_at(width / 2, height / 2)
                                  : monitor_at(x + width / 2, y + height / 2);
  if (monitor == nullptr) monitor = glfwGetPrimaryMonitor();
  if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr) {
    glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
  }
}

void Window::swap() {
  wayland_ ? wayland_->swap() : glfwSwapBuffers(handle());
}

void Window::wait(double seconds) {
  seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
}

void Window::wake() {
  glfwPostEmptyEvent();
}

std::vector<std::string> Window::take_dropped_files() {
  return std::exchange(dropped_, {});
}

bool Window::take_close_request() {
  const bool requested = glfwWindowShouldClose(handle()) == GLFW_TRUE;
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  return requested;
}

}  // namespace filterscope
