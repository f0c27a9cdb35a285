#include "filters/user_kernel/compiler_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "core/text.hpp"

namespace filterscope {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::array kStartsOfCudaNames{"__",   "atomic", "cuda",   "tex1", "tex2",
                                        "surf", "clock",  "malloc", "free'"};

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
  if (text.starts_with("could not open source file") || text.starts_with("no include path") ||
      text.ends_with("No such file or directory")) {
    return "a kernel cannot include files, and CUDA's own functions need none; remove this line";
  }
  if (text.find("host functions are not allowed") != kNowhere) {
    return "this function would run on the host; put __device__ before it";
  }
  if (text.starts_with("cannot determine which instance") ||
      text.find("cannot resolve address of overloaded") != kNowhere) {
    return fmt::format("{}; name its type, as in NAME<Pixel>", text);
  }
  if (text.starts_with("Name expression cannot form address")) {
    return "only a __global__ function can be run";
  }
  const bool is_unknown = text.find("was not declared in this scope") != kNowhere ||
                          text.find("does not name a type") != kNowhere;
  const std::string_view name = text.substr(0, text.find(' '));
  const auto is_cudas = [&](std::string_view start) { return name.substr(1).starts_with(start); };
  if (is_unknown && std::ranges::any_of(kStartsOfCudaNames, is_cudas)) {
    return fmt::format("{} is misspelt, or is a part of CUDA that needs a GPU", name);
  }
  return std::string(text);
}

Diagnostics read_nvrtc_log(std::string_view log, int run_line) {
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

// GCC writes `kernel.cu:8:3: error: text`. If the error is in the prelude, a line before it says
// which line of the user's "required" that; for a missing brace, a note after it does.
Diagnostics read_gcc_log(std::string_view log, int run_line) {
  const std::string own = fmt::format("{}:", user_kernel::kSourceName);
  Diagnostics placed;
  Diagnostics unplaced;
  const auto place = [&](const Diagnostic& found) {
    // A second error on a line mostly follows from the first.
    const auto hides_it = [&](const Diagnostic& each) {
      return each.line == found.line && (!each.is_warning || found.is_warning);
    };
    if (std::ranges::none_of(placed, hides_it)) placed.push_back(found);
  };

  std::optional<int> required_by;
  for (const std::string_view line : lines_of(log)) {
    std::optional<int> number;
    if (line.starts_with(own)) number = number_after(line.substr(0, line.find(' ')), own);
    if (const std::optional<MessageHeader> header = header_in(line)) {
      const Diagnostic found{number.value_or(required_by.value_or(run_line)),
                             reworded(header->text), header->is_warning};
      if (number || required_by) {
        place(found);
      } else if (!found.is_warning) {
        unplaced.push_back(found);
      }
      required_by.reset();
    } else if (const std::size_t at = line.find("undefined reference"); at != kNowhere) {
      unplaced.push_back({run_line, std::string(line.substr(at))});
    } else if (number && line.find("required from") != kNowhere && !required_by) {
      required_by = number;
    } else if (number && line.find("to match this") != kNowhere && !unplaced.empty()) {
      place({*number, unplaced.back().text});
    }
  }
  if (!has_errors(placed) && !unplaced.empty()) placed.push_back(unplaced.front());
  return placed;
}

}  // namespace

Diagnostics read_compiler_log(const user_kernel::Build& build, int run_line) {
  return build.kind == BackendKind::cuda ? read_nvrtc_log(build.log, run_line)
                                         : read_gcc_log(build.log, run_line);
}

}  // namespace filterscope
