// Standard output and standard error.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "engine/status.hpp"

namespace filterscope {

// Writes to standard output. Throws Error if it cannot.
void print(std::string_view text);

// Messages on standard error, above a progress bar if that is a terminal. Any thread may use it.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  // Writes one line, whatever characters the message holds.
  void say(std::string_view message);
  void show(const OutputProgress& progress);

 private:
  void erase_bar();

  const bool is_terminal_;
  std::mutex mutex_;
  std::optional<double> bar_drawn_at_;  // In the progress's seconds.
};

// "[#####-----]  50%  150/300 frames  75.0 fps  0:02 left", in at most `columns` characters.
std::string progress_line(const OutputProgress& progress, int columns);

}  // namespace filterscope
