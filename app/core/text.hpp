#pragma once

#include <string>
#include <string_view>

namespace filterscope {

inline constexpr char32_t kReplacementCharacter = U'\uFFFD';

// Each byte that is not UTF-8 becomes the replacement character.
std::u32string decode_utf8(std::string_view text);

bool is_utf8(std::string_view text);

// Without white space at either end.
std::string_view trimmed(std::string_view text);

// "1:05", or "1:01:40".
std::string clock_text(double seconds);

}  // namespace filterscope
