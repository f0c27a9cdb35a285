#pragma once

#include <exception>
#include <utility>

#include "media/camera/controls/v4l2_controls.hpp"

namespace filterscope::media {

// Gives a camera the user's controls, and keeps its frame rate in dim light. A camera's controls
// outlast the program that set them, so the destructor puts back those that it found.
class ControlOverride {
 public:
  ControlOverride(V4l2Controls controls, GivenValues remembered)
      : controls_(std::move(controls)), found_(controls_.values()) {
    remembered.try_emplace(kSteadyRateKey, true);
    controls_.apply(remembered);
  }
  ControlOverride(const ControlOverride&) = delete;
  ControlOverride& operator=(const ControlOverride&) = delete;
  ~ControlOverride() {
    try {
      controls_.apply(found_);
    } catch (const std::exception&) {
      // The camera keeps the values, which harms nothing.
    }
  }

 private:
  V4l2Controls controls_;
  GivenValues found_;
};

}  // namespace filterscope::media
