#include "core/param.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"

namespace filterscope {
namespace {

Value initial_of(const Number& number) {
  return number.initial;
}
Value initial_of(const Choice& choice) {
  return choice.options.at(choice.initial);
}
Value initial_of(const Switch& toggle) {
  return toggle.initial;
}
Value initial_of(const File& /*file*/) {
  return std::string();
}

Value initial_of(const HexColour& colour) {
  return colour.initial;
}

std::string allowed_by(const HexColour& /*colour*/) {
  return "a colour as RRGGBB";
}

std::string allowed_by(const Number& number) {
  return std::string(number.whole ? "a whole number" : "a number") + " from " +
         to_text(number.min) + " to " + to_text(number.max);
}

std::string allowed_by(const Choice& choice) {
  std::string list = choice.options.front();
  for (std::size_t i = 1; i < choice.options.size(); ++i) {
    list += (i + 1 == choice.options.size() ? " or " : ", ") + choice.options[i];
  }
  return list;
}

std::string allowed_by(const Switch& /*toggle*/) {
  return "0 or 1";
}

std::string allowed_by(const File& file) {
  return "the path of a " + file.extension + (file.extension.empty() ? "file" : " file");
}

Value nearest(const Number& number, const Value& value) {
  const double* given = std::get_if<double>(&value);
  if (given == nullptr || std::isnan(*given)) return number.initial;
  return std::clamp(number.whole ? std::round(*given) : *given, number.min, number.max);
}

Value nearest(const Choice& choice, const Value& value) {
  const std::string* given = std::get_if<std::string>(&value);
  return given != nullptr && std::ranges::count(choice.options, *given) > 0 ? value
                                                                            : initial_of(choice);
}

Value nearest(const Switch& toggle, const Value& value) {
  return std::holds_alternative<bool>(value) ? value : initial_of(toggle);
}

Value nearest(const File& file, const Value& value) {
  return std::holds_alternative<std::string>(value) ? value : initial_of(file);
}

Value nearest(const HexColour& colour, const Value& value) {
  const std::string* given = std::get_if<std::string>(&value);
  const bool is_colour = given != nullptr && given->size() == 6 &&
                         given->find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
  return is_colour ? value : initial_of(colour);
}

std::optional<Value> read(const HexColour& /*colour*/, std::string_view text) {
  return std::string(text.substr(text.starts_with('#') ? 1 : 0));
}

std::optional<Value> read(const Number& /*number*/, std::string_view text) {
  return to_number(text);
}

std::optional<Value> read(const Choice& /*choice*/, std::string_view text) {
  return std::string(text);
}

std::optional<Value> read(const Switch& /*toggle*/, std::string_view text) {
  if (text == "1" || text == "true" || text == "on") return true;
  if (text == "0" || text == "false" || text == "off") return false;
  return std::nullopt;
}

std::optional<Value> read(const File& /*file*/, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;  // A path would end there.
  return std::string(text);
}

}  // namespace

std::array<std::uint8_t, 3> HexColour::levels_of(std::string_view digits) {
  std::array<std::uint8_t, 3> levels{};
  for (std::size_t i = 0; i < levels.size(); ++i)
    std::from_chars(&digits[2 * i], &digits[2 * i] + 2, levels[i], 16);
  return levels;
}

Value Param::initial() const {
  return std::visit([](const auto& type) { return initial_of(type); }, kind);
}

std::string Param::allowed() const {
  return std::visit([](const auto& type) { return allowed_by(type); }, kind);
}

Value Param::conform(const Value& value) const {
  return std::visit([&](const auto& type) { return nearest(type, value); }, kind);
}

Value Param::value_in(const GivenValues& given) const {
  const auto found = given.find(key);
  return found != given.end() ? conform(found->second) : initial();
}

Value Param::parse(std::string_view text) const {
  const auto value = std::visit([&](const auto& type) { return read(type, text); }, kind);
  if (!value || conform(*value) != *value) {
    throw UsageError(key + " must be " + allowed() + ", not '" + std::string(text) + "'");
  }
  return *value;
}

const Param& find_param(std::span<const Param> params, std::string_view key) {
  const auto found = std::ranges::find(params, key, &Param::key);
  if (found != params.end()) return *found;
  std::string keys;
  for (const Param& param : params) keys += (keys.empty() ? "" : ", ") + param.key;
  throw UsageError("unknown key '" + std::string(key) + "'; the keys are " + keys);
}

std::string to_text(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* on = std::get_if<bool>(&value)) return *on ? "1" : "0";
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), std::get<double>(value)).ptr};
}

}  // namespace filterscope
