#pragma once

#include <cstdlib>
#include <string>

namespace filterscope::test {

// The whole number in an environment variable, by which a test is made longer or different.
inline int knob(const char* variable, int usual) {
  const char* const given = std::getenv(variable);
  return given != nullptr ? std::stoi(given) : usual;
}

}  // namespace filterscope::test
