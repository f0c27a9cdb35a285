#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "core/frame.hpp"

namespace filterscope {

struct DeviceSnapshot {
  DeviceFacts facts;
  std::vector<KernelLaunch> launches;
  Clock::time_point taken;
};

// What the window knows of the GPU, and of its failures.
struct DeviceState {
  DeviceSnapshot shown;                    // In the Device tab.
  std::string drawing_failure;             // In this frame; graphics memory may have run out.
  std::string why_lost;                    // Empty while the GPU works.
  std::optional<BackendKind> restarts_on;  // After the window quits.

  // Runs work that needs the GPU, unless that is lost. A failure is kept for the window to show.
  void attempt(const std::function<void()>& action);
};

}  // namespace filterscope
