#include "core/fields.hpp"

#include "core/error.hpp"

namespace filterscope {

std::vector<std::string> split_at_colons(std::string_view text) {
  std::vector<std::string> fields(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\\:") {
      fields.back() += text[++i];
    } else if (text[i] == ':') {
      fields.emplace_back();
    } else {
      fields.back() += text[i];
    }
  }
  return fields;
}

std::map<std::string, std::string> split_at_equals(std::span<const std::string> fields) {
  std::map<std::string, std::string> texts;
  for (const std::string& field : fields) {
    const std::size_t equals = field.find('=');
    if (equals == std::string::npos) {
      throw UsageError("'" + field +
                       R"(' is not of the form KEY=VALUE; a colon in a value is written \:)");
    }
    if (!texts.emplace(field.substr(0, equals), field.substr(equals + 1)).second) {
      throw UsageError(field.substr(0, equals) + " is given twice; keep one");
    }
  }
  return texts;
}

}  // namespace filterscope
