#include "ui/platform/wayland_surface.hpp"

#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-client.h>

#include <chrono>
#include <span>
#include <string_view>
#include <utility>

#include "media/descriptor.hpp"

namespace filterscope {
namespace {

// A hidden window is drawn this often, and so notices a signal or the end of an export.
constexpr std::chrono::duration<double> kCompositorTimeout{0.5};

template <typename Object>
using WaylandPtr = std::unique_ptr<Object, void (*)(Object*)>;

// A GLFW that was built without Wayland lacks these functions, so they cannot be linked.
template <typename Native, typename... Handle>
Native* native_handle(const char* function, Handle*... handle) {
  const auto get = reinterpret_cast<Native* (*)(Handle * ...)>(dlsym(RTLD_DEFAULT, function));
  return get != nullptr ? get(handle...) : nullptr;
}

// Handles the window's events until the compositor has answered, or the time is up.
void await_compositor(const auto& has_answered) {
  const auto deadline = std::chrono::steady_clock::now() + kCompositorTimeout;
  // GLFW 3.3 would go to sleep after handling an answer that a swap has already read.
  glfwPollEvents();
  while (!has_answered()) {
    const std::chrono::duration<double> left = deadline - std::chrono::steady_clock::now();
    if (left.count() <= 0) return;
    glfwWaitEventsTimeout(left.count());
  }
}

// Null if the compositor lacks the interface.
template <typename Global>
WaylandPtr<Global> bind_global(wl_display* display, const wl_interface& interface,
                               void (*destroy)(Global*)) {
  struct Search {
    const wl_interface& wanted;
    void* bound = nullptr;
  };
  static constexpr wl_registry_listener kListener{
      .global =
          [](void* data, wl_registry* registry, std::uint32_t id, const char* name, auto...) {
            auto& search = *static_cast<Search*>(data);
            if (std::string_view(name) == search.wanted.name)
              search.bound = wl_registry_bind(registry, id, &search.wanted, 1);
          },
      .global_remove = [](auto...) {}};
  Search search{interface};
  const WaylandPtr<wl_registry> registry(wl_display_get_registry(display), wl_registry_destroy);
  wl_registry_add_listener(registry.get(), &kListener, &search);
  wl_display_roundtrip(display);
  return {static_cast<Global*>(search.bound), destroy};
}

// Null if there is no shared memory for it.
WaylandPtr<wl_buffer> transparent_pixel(wl_display* display) {
  constexpr int kBytes = 4;
  const auto memory = bind_global(display, wl_shm_interface, wl_shm_destroy);
  const media::Descriptor file(memfd_create("pixel", MFD_CLOEXEC));
  if (!memory || !file || ftruncate(file.get(), kBytes) != 0) return {nullptr, wl_buffer_destroy};
  const WaylandPtr<wl_shm_pool> pool(wl_shm_create_pool(memory.get(), file.get(), kBytes),
                                     wl_shm_pool_destroy);
  return {wl_shm_pool_create_buffer(pool.get(), 0, 1, 1, kBytes, WL_SHM_FORMAT_ARGB8888),
          wl_buffer_destroy};
}

GLFWmonitor* monitor_of(const wl_output* output) {
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    if (native_handle<wl_output>("glfwGetWaylandMonitor", monitor) == output) return monitor;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<WaylandSurface> WaylandSurface::of(GLFWwindow* window) {
  auto* const display = native_handle<wl_display>("glfwGetWaylandDisplay");
  auto* const surface = native_handle<wl_surface>("glfwGetWaylandWindow", window);
  if (display == nullptr || surface == nullptr) return nullptr;
  return std::make_unique<WaylandSurface>(window, display, surface);
}

WaylandSurface::~WaylandSurface() {
  if (frame_callback_ != nullptr) wl_callback_destroy(frame_callback_);
}

void WaylandSurface::swap() {
  static constexpr wl_callback_listener kListener{.done = [](void* self, auto...) {
    wl_callback_destroy(
        std::exchange(static_cast<WaylandSurface*>(self)->frame_callback_, nullptr));
  }};
  if (frame_callback_ == nullptr) {
    frame_callback_ = wl_surface_frame(surface_);
    wl_callback_add_listener(frame_callback_, &kListener, this);
  }
  glfwSwapBuffers(window_);
  await_compositor([&] { return frame_callback_ == nullptr; });
}

// A surface is told which outputs it enters, but it has one listener, and the window's is GLFW's.
// So an invisible subsurface is put at the point for a moment.
GLFWmonitor* WaylandSurface::monitor_at(int x, int y) const {
  static constexpr wl_surface_listener kListener{
      .enter = [](void* entered, wl_surface* /*surface*/,
                  wl_output* output) { *static_cast<wl_output**>(entered) = output; },
      .leave = [](auto...) {}};
  const auto compositor = bind_global(display_, wl_compositor_interface, wl_compositor_destroy);
  const auto subcompositor =
      bind_global(display_, wl_subcompositor_interface, wl_subcompositor_destroy);
  const WaylandPtr<wl_buffer> pixel = transparent_pixel(display_);
  if (!compositor || !subcompositor || !pixel) return nullptr;

  wl_output* entered = nullptr;
  const WaylandPtr<wl_surface> probe(wl_compositor_create_surface(compositor.get()),
                                     wl_surface_destroy);
  wl_surface_add_listener(probe.get(), &kListener, static_cast<void*>(&entered));
  const WaylandPtr<wl_subsurface> role(
      wl_subcompositor_get_subsurface(subcompositor.get(), probe.get(), surface_),
      wl_subsurface_destroy);
  wl_subsurface_set_position(role.get(), x, y);
  wl_surface_attach(probe.get(), pixel.get(), 0, 0);
  wl_surface_damage(probe.get(), 0, 0, 1, 1);
  wl_surface_commit(probe.get());
  wl_surface_commit(surface_);
  await_compositor([&] { return entered != nullptr; });
  return monitor_of(entered);
}

}  // namespace filterscope
