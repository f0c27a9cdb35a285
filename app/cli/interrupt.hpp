#pragma once

#include <stop_token>
#include <thread>

namespace filterscope {

// While it lives, Ctrl-C or SIGTERM requests a stop. Another, a second or more later, ends the
// program at once. There may be only one at a time.
class InterruptHandler {
 public:
  InterruptHandler();
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
  ~InterruptHandler();

  std::stop_token token() const { return requested_.get_token(); }

 private:
  void watch(const std::stop_token& done);

  std::stop_source requested_;
  std::jthread watcher_;
};

// Makes a closed pipe or a limit on file size fail the write, which can be reported, rather than
// kill the program.
void survive_failed_writes();

}  // namespace filterscope
