// Each target gives one parser any text, and returns whether it was accepted. It throws if the
// parser has broken a promise.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace filterscope::fuzz {

bool boxes(std::string_view text);
bool cube(std::string_view text);
bool declarations(std::string_view text);
// These two look for a stage's file in the current folder, which should be seeds/declarations.
bool preset(std::string_view text);
bool stage(std::string_view text);

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

// What `parse` returns, or nothing if it refuses with an Error. Any other exception passes.
template <typename Parse>
auto unless_refused(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal says why");
    return std::nullopt;
  }
}

}  // namespace filterscope::fuzz
