#pragma once

#include <stdexcept>

namespace filterscope {

// A failure that the user can act on. The message is one line: the cause, then the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A wrong call: an unknown stage or key, a value out of range, options that contradict each other.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace filterscope
