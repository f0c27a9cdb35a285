#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace filterscope {

// A Number holds a double, a Switch a bool, a Choice the name of its option, a File its path, and a
// HexColour its digits.
using Value = std::variant<double, bool, std::string>;

// The values that the user set, by key.
using GivenValues = std::map<std::string, Value, std::less<>>;

struct Number {
  double min = 0;
  double max = 1;
  double initial = 0;
  bool whole = false;
  bool logarithmic = false;  // The slider gives small values more room.
  std::string unit;
  std::string zero;  // What the slider says in place of 0, if that is no quantity.
};

struct Choice {
  std::vector<std::string> options;
  std::size_t initial = 0;  // Among them.
};

struct Switch {
  bool initial = false;
};

// A file that a stage reads. Its value is empty until one is chosen.
struct File {
  std::string extension;  // With its dot; empty for any.
};

// RRGGBB, in sRGB.
struct HexColour {
  std::string initial = "000000";

  // Of a value that conforms.
  static std::array<std::uint8_t, 3> levels_of(std::string_view digits);
};

// The one declaration behind a parameter's slider, tooltip, -f key, range check and manual entry.
struct Param {
  std::string key;
  std::string label;
  std::variant<Number, Choice, Switch, File, HexColour> kind;
  std::string help;
  bool advanced = false;   // The window folds it away at first.
  bool idle = false;       // Another value leaves it without effect, so the window hides it.
  bool automatic = false;  // Unless it is given, the stage chooses it for each frame.

  Value initial() const;
  // What it accepts, to follow "must be": "a whole number from 1 to 16".
  std::string allowed() const;
  // Throws UsageError, saying what is allowed, unless `text` spells such a value.
  Value parse(std::string_view text) const;
  // The allowed value that is nearest to `value`.
  Value conform(const Value& value) const;
  // The one that was given, conformed, or else the default.
  Value value_in(const GivenValues& given) const;
};

// Throws UsageError, listing the keys, if none has this one.
const Param& find_param(std::span<const Param> params, std::string_view key);

// The shortest text that Param::parse reads back as `value`.
std::string to_text(const Value& value);

}  // namespace filterscope
