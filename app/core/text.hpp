#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace filterscope {

inline constexpr char32_t kReplacementCharacter = U'\uFFFD';
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Each byte that is not UTF-8 becomes the replacement character.
std::u32string decode_utf8(std::string_view text);

bool is_utf8(std::string_view text);

// Without white space at either end.
std::string_view trimmed(std::string_view text);

// Removes the first line and its end, whichever system's that is, and returns the line.
std::string_view take_line(std::string_view& text);
std::vector<std::string_view> lines_of(std::string_view text);

// If the whole text spells a finite number, with a point in every locale.
std::optional<double> to_number(std::string_view text);

// With each `part`, which is not empty, replaced.
std::string replaced(std::string text, std::string_view part, std::string_view with);

// On one line, and with nothing that a terminal would obey.
std::string printable(std::string text);

// "1:05", or "1:01:40".
std::string clock_text(double seconds);

}  // namespace filterscope
