#include "detect/detection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace filterscope {

std::span<const Param> detection_params() {
  static const std::vector<Param> params{
      {"confidence", "Least confidence", Number{.min = 0.05, .max = 1, .initial = 0.4},
       "A network's detections are kept from this confidence up."},
      {"overlap", "Overlap", Number{.min = 0.05, .max = 1, .initial = 0.45},
       "Of two boxes of one class that overlap by more than this, the weaker goes."},
      {"search", "Search", Choice{{"full", "upright", "quick"}},
       "For faces. `full` looks at every size and at tilted and sideways faces, `upright` only at "
       "every size, and `quick` once, at the reduced picture."},

      {"difference", "Difference", Number{.min = 2, .max = 128, .initial = 35, .logarithmic = true},
       "How many levels from the background count as motion."},
      {"memory", "Memory",
       Number{.min = 2,
              .max = 2000,
              .initial = 30,
              .whole = true,
              .logarithmic = true,
              .unit = "frames"},
       "How long the background takes to follow a change. A thing that stops takes eight times as "
       "long to fade."},
      {"area", "Least area",
       Number{.min = 0.02, .max = 20, .initial = 0.2, .logarithmic = true, .unit = "%"},
       "Smaller motion, as a share of the frame, is taken for noise."},

      {"hold", "Hold",
       Number{.max = 300, .initial = 5, .whole = true, .logarithmic = true, .unit = "frames"},
       "For how many missed frames a box stays, and keeps its id."},
      {"smoothing", "Smoothing", Number{.max = 0.9, .initial = 0.4},
       "Steadies the boxes. At 0 they are exactly as detected."},

      {"extend", "Extend",
       Number{.max = 300, .initial = 12, .whole = true, .logarithmic = true, .unit = "frames"},
       "In a scanned clip, how long a track goes on before its first detection and after its "
       "last."},
      {"gap", "Longest gap",
       Number{.max = 300, .initial = 30, .whole = true, .logarithmic = true, .unit = "frames"},
       "In a scanned clip, a track is interpolated across this many missed frames."},
      {"growth", "Growth", Number{.max = 4, .initial = 1},
       "In a scanned clip, how much a box grows with its speed and its uncertainty."},
  };
  return params;
}

std::span<const Param> network_params() {
  return detection_params().first(3);
}

std::span<const Param> motion_params() {
  return detection_params().subspan(3, 3);
}

std::span<const Param> tracker_params() {
  return detection_params().subspan(6, 2);
}

std::span<const Param> scan_params() {
  return detection_params().last(3);
}

FaceSearch Detection::search() const {
  const Param& param = find_param(detection_params(), "search");
  const std::vector<std::string>& options = std::get<Choice>(param.kind).options;
  const auto chosen = std::ranges::find(options, std::get<std::string>(param.value_in(values)));
  return static_cast<FaceSearch>(chosen - options.begin());
}

float Detection::number(std::string_view key) const {
  return static_cast<float>(std::get<double>(find_param(detection_params(), key).value_in(values)));
}

void Detection::assign(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw UsageError(fmt::format("'{}' is not of the form KEY=VALUE", text));
  }
  const Param& param = find_param(detection_params(), text.substr(0, equals));
  values.insert_or_assign(param.key, param.parse(text.substr(equals + 1)));
}

}  // namespace filterscope
