#include "filters/user_kernel/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace filterscope {

bool has_errors(const Diagnostics& diagnostics) {
  return !std::ranges::all_of(diagnostics, &Diagnostic::is_warning);
}

Diagnostics describe(const user_kernel::Mistake& mistake, Size picture, int run_line) {
  const int line = mistake.line != 0 ? mistake.line : run_line;
  const int other = mistake.other_line;
  const auto say = [&](std::string text) { return Diagnostics{{line, std::move(text)}}; };
  const std::string place = fmt::format("({}, {}) is outside the", mistake.x, mistake.y);
  const std::string outside = fmt::format("{} {}x{} picture", place, picture.width, picture.height);
  switch (mistake.kind) {
    using enum user_kernel::MistakeKind;
    case pointer:
      return say(
          "this access is misaligned, or outside the kernel's memory; check the pointer or the "
          "index");
    case assertion:
      return say("this assertion failed");
    case loop:
      return say(mistake.line != 0 ? "this loop did not end in time; check its condition"
                                   : "a block did not end in time; check the kernel's loops");
    case division:
      return say("this divides a whole number by 0; check the divisor");
    case missing_return:
      return say("this function ended without a result; add a return");
    case warp:
      return say("a lane that this mask names never comes here; check the mask and the conditions");
    case crash:
      return say(
          "the kernel crashed; check its pointers, its recursion and the size of its arrays");
    case input:
      return say("a read at " + outside + " and gave 0; check x and y, or use mirrored()");
    case output:
      return say("a write at " + outside + " and was dropped; check x and y");
    case tile:
      return say(place + " tile or its shared memory; check the indices and @shared");
    case race:
      if (other == line) {
        return say(
            "a race: this line writes shared memory that it also uses in another thread; use an "
            "atomic, or split it with __syncthreads()");
      }
      return {{line, fmt::format("a race: this line uses shared memory that line {} writes in "
                                 "another thread; put __syncthreads() between them",
                                 other)},
              {other, fmt::format("this write races with line {}", line)}};
    case barrier:
      if (other == 0) return say("some threads of the block skip this barrier; all must reach it");
      return {{line, fmt::format("some threads of the block skip this barrier for that of line {}; "
                                 "all must reach the same one",
                                 other)},
              {other, "the other threads wait here"}};
  }
  return {};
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
