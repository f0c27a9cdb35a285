// Between the detector that a preset names and the one that runs.
#pragma once

#include "engine/status.hpp"
#include "filters/presets/preset.hpp"

namespace filterscope {

// `detection` with the preset's detector, and those of its options that `detection` has no value
// for. Throws Error, which starts with `preset`, for a bad option.
Detection with_preset_detector(Detection detection, const PresetDetector& detector,
                               std::string_view preset);

// What a preset of these stages names: nothing, unless one of them uses boxes.
PresetDetector detector_to_save(const Detection& detection, const Pipeline& pipeline);

}  // namespace filterscope
