#include "core/text.hpp"

#include <algorithm>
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
