#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "core/error.hpp"

namespace filterscope::test {

// The message of the Error that an action throws.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace filterscope::test
