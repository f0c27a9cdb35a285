#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "backend/user_kernel/wire.hpp"

namespace filterscope::user_kernel {

// A running program, which is killed with all that it started when this goes. It has a process
// group of its own, so that Ctrl+C is the parent's to handle.
class Subprocess {
 public:
  // Descriptors of ours for its standard streams. It gets /dev/null for one that is absent, and no
  // other descriptor.
  struct Streams {
    std::optional<int> in;
    std::optional<int> out;
    std::optional<int> error;
  };

  // Throws std::system_error if it cannot start.
  Subprocess(const std::string& program, std::vector<std::string> arguments, Streams streams);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  // Whether it ended with status 0; absent if it still runs at the limit.
  std::optional<bool> wait(const WaitLimit& wait_limit);

 private:
  pid_t pid_ = 0;  // 0 once it has been reaped.
};

}  // namespace filterscope::user_kernel
