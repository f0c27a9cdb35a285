#include "engine/preset_detection.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace filterscope {

Detection with_preset_detector(Detection detection, const PresetDetector& detector,
                               std::string_view preset) try {
  detection.detector = detector.name;
  for (const auto& [key, value] : detector.options) {
    if (!detection.values.contains(key)) detection.assign(key + "=" + to_text(value));
  }
  return detection;
} catch (const UsageError& error) {
  throw Error(fmt::format("{}, [detector]: {}", preset, error.what()));
}

PresetDetector detector_to_save(const Detection& detection, const Pipeline& pipeline) {
  if (!uses_boxes(pipeline) && !needs_faces(pipeline)) return {};
  return {detection.detector, detection.values};
}

}  // namespace filterscope
