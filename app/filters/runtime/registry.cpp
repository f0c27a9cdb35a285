#include "filters/runtime/registry.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"

namespace filterscope {

// Each is defined in the file of that name in stages/.
#define FILTERSCOPE_STAGES(STAGE) \
  STAGE(denoise)                  \
  STAGE(nlm)                      \
  STAGE(blur)                     \
  STAGE(background)               \
  STAGE(light)                    \
  STAGE(sharpen)                  \
  STAGE(follow)                   \
  STAGE(boxes)                    \
  STAGE(pixelate)                 \
  STAGE(gray)                     \
  STAGE(noise)                    \
  STAGE(lut)                      \
  STAGE(kernel)

#define FILTERSCOPE_DECLARE(name) StageType name##_stage();
FILTERSCOPE_STAGES(FILTERSCOPE_DECLARE)

std::span<const StageType> stage_types() {
#define FILTERSCOPE_LIST(name) name##_stage(),
  static const std::vector<StageType> types{FILTERSCOPE_STAGES(FILTERSCOPE_LIST)};
  return types;
}

const StageType& find_stage_type(std::string_view name) {
  std::vector<std::string_view> names;
  for (const StageType& type : stage_types()) {
    if (type.name == name) return type;
    names.push_back(type.name);
  }
  throw UsageError(
      fmt::format("unknown stage '{}'; the stages are {}", name, fmt::join(names, ", ")));
}

}  // namespace filterscope
