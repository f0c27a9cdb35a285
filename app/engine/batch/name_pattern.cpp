#include "engine/batch/name_pattern.hpp"

#include <filesystem>

#include "media/sink.hpp"

namespace filterscope {
namespace {

constexpr std::string_view kNameField = "{name}", kEndingField = "{ext}";

std::string fill_fields(std::string_view pattern, const std::filesystem::path& source) {
  std::string result;
  while (!pattern.empty()) {
    if (pattern.starts_with(kNameField)) {
      result += source.stem();
      pattern.remove_prefix(kNameField.size());
    } else if (pattern.starts_with(kEndingField)) {
      const std::string ending = source.extension();
      const bool needs_dot = pattern == kEndingField && !result.ends_with('.');
      result += needs_dot || ending.empty() ? ending : ending.substr(1);
      pattern.remove_prefix(kEndingField.size());
    } else {
      result += pattern.front();
      pattern.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace

bool is_name_pattern(std::string_view text) {
  return text.find(kNameField) != std::string_view::npos ||
         text.find(kEndingField) != std::string_view::npos;
}

std::string fill_name(std::string_view pattern, const std::string& source) {
  return fill_fields(pattern, source);
}

std::string fill_target(std::string_view pattern, const std::string& source) {
  return fill_fields(pattern, literal_target(source));
}

}  // namespace filterscope
