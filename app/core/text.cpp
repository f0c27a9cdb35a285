#include "core/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>

namespace filterscope {
namespace {

// Appends as much as is well formed, and returns how many bytes that was.
std::size_t decode_prefix(std::string_view text, std::u32string& result) {
  using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const auto* const begin = reinterpret_cast<const char8_t*>(text.data());
  const std::size_t before = result.size();
  result.resize(before + text.size());
  std::mbstate_t state{};
  const char8_t* read = begin;
  char32_t* written = nullptr;
  std::use_facet<Utf8>(std::locale::classic())
      .in(state, begin, begin + text.size(), read, result.data() + before,
          result.data() + result.size(), written);
  result.resize(written - result.data());
  return read - begin;
}

}  // namespace

std::u32string decode_utf8(std::string_view text) {
  std::u32string result;
  while (true) {
    text.remove_prefix(decode_prefix(text, result));
    if (text.empty()) return result;
    result += kReplacementCharacter;
    text.remove_prefix(1);
  }
}

bool is_utf8(std::string_view text) {
  std::u32string decoded;
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }) ||
         decode_prefix(text, decoded) == text.size();
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string_view take_line(std::string_view& text) {
  const auto is_end = [](char each) { return each == '\n' || each == '\r'; };
  const std::string_view line(text.begin(), std::ranges::find_if(text, is_end));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number = error == std::errc{} && end == text.data() + text.size();
  return is_number && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string replaced(std::string text, std::string_view part, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += with.size()) {
    text.replace(at, part.size(), with);
  }
  return text;
}

std::string printable(std::string text) {
  const auto is_control = [](char each) { return std::iscntrl(each, std::locale::classic()); };
  std::ranges::replace_if(text, is_control, '?');
  return text;
}

std::string clock_text(double seconds) {
  const long long whole = std::llround(seconds);
  const auto two_digits = [](long long value) {
    return (value < 10 ? ":0" : ":") + std::to_string(value);
  };
  const std::string start = whole < 3600
                                ? std::to_string(whole / 60)
                                : std::to_string(whole / 3600) + two_digits(whole / 60 % 60);
  return start + two_digits(whole % 60);
}

}  // namespace filterscope
