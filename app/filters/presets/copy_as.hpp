// A pipeline as text for other programs: a command line, a call of OpenCV, a filter of FFmpeg.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "filters/runtime/pipeline.hpp"

namespace filterscope {

// What parse_stage() reads back as this stage. Only the values that were given are in it.
std::string stage_text(const StageConfig& config);

// -f and the text of each enabled stage. With none it gives a stage that changes nothing, since a
// command without -f has default stages.
std::vector<std::string> filter_arguments(const Pipeline& pipeline);

// "filterscope" and the arguments, quoted for a POSIX shell where they need it.
std::string command_line(std::span<const std::string> arguments);

// One of the two is empty.
struct Equivalent {
  std::string text;
  std::string why_none;  // For a tooltip: "no stage is on".
};

// These know plain `nlm` and `blur`. docs/presets.md says how close they come.
Equivalent as_opencv(const Pipeline& pipeline);  // Lines of Python that change `image`.
Equivalent as_ffmpeg(const Pipeline& pipeline);  // What follows -vf.

}  // namespace filterscope
