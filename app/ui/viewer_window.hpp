#pragma once

#include <functional>

#include "ui/platform/window.hpp"
#include "ui/state/saved_state.hpp"

namespace filterscope {

// The viewer's window and its stored state. It needs no back end, so it can be on the screen while
// CUDA starts. It belongs to the main thread.
struct ViewerWindow {
  // Unless it `remembers`, it neither loads nor saves the state. Throws Error.
  explicit ViewerWindow(bool remembers) : saved(remembers) {}

  // Shows an empty canvas until `is_ready` returns true. False if the user closes the window first.
  bool wait_until(const std::function<bool()>& is_ready);

  SavedState saved;
  Window window{saved.settings.size, Window::Visibility::shown};
};

}  // namespace filterscope
