// The values are printed as Python prints them: "[17, 3]", "{0: 'person', 1: 'bicycle'}".
#include "detect/inference/metadata.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "detect/inference/model_file.hpp"

namespace filterscope::inference {
namespace {

std::vector<int> whole_numbers_in(std::string list) {
  std::ranges::replace_if(
      list, [](char c) { return c < '0' || c > '9'; }, ' ');
  std::istringstream words(list);
  std::vector<int> numbers;
  for (std::uint16_t number = 0; words >> number;) numbers.push_back(number);
  return numbers;
}

// The strings of a list, or the values of a dictionary.
ClassNames strings_in(std::string_view text) {
  ClassNames strings;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char quote = text[i];
    if (quote != '\'' && quote != '"') continue;
    std::string string;
    for (++i; i < text.size() && text[i] != quote; ++i) {
      if (text[i] == '\\' && i + 1 < text.size()) ++i;
      string += text[i];
    }
    const bool is_key = i + 1 < text.size() && text[i + 1] == ':';
    if (!is_key) strings.push_back(std::move(string));
  }
  return strings;
}

}  // namespace

Metadata read_metadata(const OnnxSession& session, const std::filesystem::path& path) {
  const auto mentions = [&](const char* key, std::string_view part) {
    return session.metadata(key).find(part) != std::string::npos;
  };
  Metadata metadata{.task = printable(session.metadata("task")),
                    .names = strings_in(session.metadata("names")),
                    .is_end_to_end = mentions("end2end", "True") || mentions("args", "'nms': True"),
                    .is_detr = mentions("head", "DETR") || mentions("description", "rtdetr") ||
                               mentions("description", "rt-detr") ||
                               mentions("description", "RT-DETR")};

  const auto is_bad = [](const std::string& name) {
    return std::ssize(name) > kMaxLabelBytes || !is_utf8(name);
  };
  if (std::ssize(metadata.names) > kMaxClasses || std::ranges::any_of(metadata.names, is_bad)) {
    throw Error(fmt::format(
        "the class names in {} are not UTF-8, or past the limit of {} names of {} bytes",
        path.string(), kMaxClasses, kMaxLabelBytes));
  }
  if (const auto shape = whole_numbers_in(session.metadata("kpt_shape")); shape.size() == 2)
    metadata.keypoint_values = shape[0] * std::min(shape[1], 3);  // x, y and visibility.
  if (const auto size = whole_numbers_in(session.metadata("imgsz")); size.size() == 2)
    metadata.trained_size = checked_input_size(path, size[1], size[0]);
  if (const auto stride = whole_numbers_in(session.metadata("stride")); stride.size() == 1)
    metadata.stride = std::clamp(stride[0], 32, 128);
  return metadata;
}

}  // namespace filterscope::inference
