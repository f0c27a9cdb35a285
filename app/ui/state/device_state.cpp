#include "ui/state/device_state.hpp"

#include "core/error.hpp"

namespace filterscope {

void DeviceState::attempt(const std::function<void()>& action) {
  try {
    if (why_lost.empty()) action();
  } catch (const DeviceLost& error) {
    why_lost = error.what();
  } catch (const Error& error) {
    drawing_failure = error.what();
  }
}

}  // namespace filterscope
