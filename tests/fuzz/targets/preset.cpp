#include "filters/presets/preset.hpp"

#include "tests/fuzz/targets.hpp"

namespace filterscope::fuzz {

bool preset(std::string_view text) {
  const auto pipeline = unless_refused([&] { return parse_preset(text, "preset"); });
  if (!pipeline) return false;
  // The first saving makes each path absolute.
  const std::string saved = preset_text(parse_preset(preset_text(*pipeline), "saved"));
  const Pipeline again = parse_preset(saved, "saved again");
  require(again.size() == pipeline->size(), "each stage is saved");
  require(preset_text(again) == saved, "a saved preset reads back");
  for (std::size_t i = 0; i < again.size(); ++i) {
    for (const Param& param : again[i].params()) {
      const bool is_path = std::holds_alternative<File>(param.kind);
      require(is_path || again[i].value(param.key) == (*pipeline)[i].value(param.key),
              "each value is saved");
    }
  }
  return true;
}

}  // namespace filterscope::fuzz
