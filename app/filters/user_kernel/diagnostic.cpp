#include "filters/user_kernel/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/text.hpp"

namespace filterscope {
namespace {

constexpr auto kNowhere = std::string_view::npos;

std::optional<int> number_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.rfind(mark);
  int number = 0;
  if (at == kNowhere ||
      std::from_chars(text.data() + at + mark.size(), text.data() + text.size(), number).ec !=
          std::errc{}) {
    return std::nullopt;
  }
  return number;
}

// The start of a message: `kernel.cu(8): warning #177-D: text`, or `ptxas fatal   : text`.
struct MessageHeader {
  std::string_view place;
  bool is_warning;
  std::string_view text;
};

std::optional<MessageHeader> header_in(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;
  const std::size_t first = line.find(": ");
  if (first == kNowhere) return std::nullopt;
  const std::size_t end = line.starts_with("ptxas") ? first : line.find(": ", first + 1);
  if (end == kNowhere) return std::nullopt;
  const auto says = [&](std::string_view word) {
    return line.substr(0, end).find(word) != kNowhere;
  };
  if (!says("error") && !says("fatal") && !says("warning")) return std::nullopt;
  return MessageHeader{line.substr(0, first), says("warning"), line.substr(end + 2)};
}

// Replaces the compiler's advice where that does not apply to a user's kernel.
std::string reworded(std::string_view text) {
  if (text.starts_with("could not open source file")) {
    return "a kernel cannot include files, and CUDA's own functions need none; remove this line";
  }
  if (text.find("host functions are not allowed") != kNowhere) {
    return "this function would run on the host; put __device__ before it";
  }
  if (text.starts_with("cannot determine which instance")) {
    return fmt::format("{}; name its type, as in NAME<Pixel>", text);
  }
  if (text.starts_with("Name expression cannot form address")) {
    return "only a __global__ function can be run";
  }
  return std::string(text);
}

}  // namespace

bool has_errors(const Diagnostics& diagnostics) {
  return !std::ranges::all_of(diagnostics, &Diagnostic::is_warning);
}

Diagnostics read_compiler_log(std::string_view log, int run_line) {
  const std::string own = fmt::format("{}(", user_kernel::kSourceName);
  const std::string of_own = fmt::format(" of {}", user_kernel::kSourceName);
  Diagnostics placed;
  Diagnostics unplaced;
  std::optional<Diagnostic> pending;  // A later line may say which line of the user's led to it.
  const auto flush_pending = [&] {
    if (pending && !pending->is_warning) unplaced.push_back(*pending);
    pending.reset();
  };

  for (const std::string_view line : lines_of(log)) {
    std::optional<int> number;
    if (line.starts_with(own)) number = number_after(line.substr(0, line.find(')')), own);
    if (line.ends_with(of_own)) number = number_after(line, "at line ");
    if (const std::optional<MessageHeader> header = header_in(line)) {
      flush_pending();
      pending = {run_line, reworded(header->text), header->is_warning};
    }
    if (pending && number) {
      pending->line = *number;
      if (std::ranges::count(placed, *pending) == 0) placed.push_back(*pending);
      pending.reset();
    }
  }
  flush_pending();
  // Errors without a line mostly follow from others, so at most the first is shown.
  if (!has_errors(placed) && !unplaced.empty()) placed.push_back(unplaced.front());
  return placed;
}

Diagnostic describe(const user_kernel::Mistake& mistake, Size picture) {
  const auto [line, target, x, y] = mistake;
  const std::string outside =
      fmt::format("({}, {}) is outside the {}x{} picture", x, y, picture.width, picture.height);
  switch (target) {
    case user_kernel::Target::pointer:
      return {line,
              "this access is misaligned, or outside the kernel's memory; check the pointer or the "
              "index"};
    case user_kernel::Target::assertion:
      return {line, "this assertion failed"};
    case user_kernel::Target::input:
      return {line, "a read at " + outside + " and gave 0; check x and y, or use mirrored()"};
    case user_kernel::Target::output:
      return {line, "a write at " + outside + " and was dropped; check x and y"};
    case user_kernel::Target::tile:
      return {line, fmt::format("({}, {}) is outside the tile or its shared memory; check the "
                                "indices and @shared",
                                x, y)};
    default:
      return {line, "this loop did not end in time; check its condition"};
  }
}

std::string as_lines(const Diagnostics& diagnostics, std::string_view path) {
  std::string lines;
  for (const Diagnostic& each : diagnostics) {
    const std::string line = printable(
        fmt::format("{}:{}: {}{}", path, each.line, each.is_warning ? "warning: " : "", each.text));
    lines += lines.empty() ? line : '\n' + line;
  }
  return lines;
}

}  // namespace filterscope
