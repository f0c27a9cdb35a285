#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "core/error.hpp"
#include "core/text.hpp"
#include "media/names.hpp"

namespace filterscope {
namespace {

// A failure to write standard error cannot be reported.
void to_stderr(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

Console::Console() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

Console::~Console() {
  erase_bar();
}

void Console::say(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  to_stderr(fmt::format("filterscope: {}\n", printable(media::without_url_secrets(message))));
}

void Console::show(const OutputProgress& progress) {
  constexpr double kSecondsBetweenDraws = 0.1;
  if (!is_terminal_) return;
  const std::scoped_lock lock(mutex_);
  if (bar_drawn_at_ && std::abs(progress.elapsed() - *bar_drawn_at_) < kSecondsBetweenDraws) return;
  bar_drawn_at_ = progress.elapsed();
  // A line that reached the last column would wrap, and could not be drawn over.
  const std::string_view phase = progress.is_scanning ? "scanning " : "";
  const int columns = std::max(terminal_columns() - 1 - static_cast<int>(phase.size()), 0);
  to_stderr(fmt::format("\r{}{}\x1b[K", phase, progress_line(progress, columns)));
}

void Console::erase_bar() {
  if (bar_drawn_at_) to_stderr("\r\x1b[K");
  bar_drawn_at_.reset();
}

std::string progress_line(const OutputProgress& progress, int columns) {
  const double fps =
      progress.seconds > 0 ? static_cast<double>(progress.frames) / progress.seconds : 0;
  const std::string count =
      progress.batch    ? fmt::format("file {}/{}", progress.batch->file + 1, progress.batch->files)
      : progress.done() ? fmt::format("{}/{} frames", progress.frames, progress.total.value_or(0))
                        : fmt::format("{} frames", progress.frames);
  const std::optional<double> left = progress.seconds_left();
  if (!left)
    return fmt::format("{}  {:.1f} fps  {}", count, fps, clock_text(progress.elapsed()))
        .substr(0, columns);

  const double done = progress.done().value_or(0);
  const std::string figures =
      fmt::format("{:3}%  {}  {:.1f} fps  {} left", static_cast<int>(100 * done), count, fps,
                  clock_text(*left));
  constexpr int kBarWidth = 24;
  if (std::ssize(figures) + kBarWidth + 3 > columns) return figures.substr(0, columns);
  const std::string filled(static_cast<std::size_t>(kBarWidth * done), '#');
  return fmt::format("[{:-<{}}] {}", filled, kBarWidth, figures);
}

}  // namespace filterscope
