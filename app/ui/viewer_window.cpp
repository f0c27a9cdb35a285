#include "ui/viewer_window.hpp"

#include <utility>

#include "ui/render/gl.hpp"
#include "ui/widgets/theme.hpp"

namespace filterscope {

bool ViewerWindow::wait_until(const std::function<bool()>& is_ready) {
  constexpr double kPollSeconds = 0.005;
  constexpr Rgba kColour = colour::kCanvas;
  // The events are left for the viewer. Any new one may have uncovered the window.
  for (std::size_t events_seen = SIZE_MAX; !is_ready(); window.wait(kPollSeconds)) {
    if (window.take_close_request()) return false;
    if (std::exchange(events_seen, window.events().size()) == window.events().size()) continue;
    glClearColor(kColour.r / 255.0F, kColour.g / 255.0F, kColour.b / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    window.swap();
  }
  return true;
}

}  // namespace filterscope
