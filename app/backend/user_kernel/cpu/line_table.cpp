#include "backend/user_kernel/cpu/line_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "backend/user_kernel/assembly.hpp"
#include "backend/user_kernel/build.hpp"
#include "core/text.hpp"

namespace filterscope::user_kernel {

namespace {

constexpr std::string_view kStepHook = "__sanitizer_cov_trace_pc";

// The compiler reports no step from an empty loop, such as `while (true) {}`, so this adds one.
std::vector<std::string_view> lines_with_a_step_in_each_loop(std::string_view assembly) {
  std::vector<std::string_view> lines;
  std::string_view step;
  std::set<std::string_view> labels;  // Since the last step.
  for (const std::string_view line : lines_of(assembly)) {
    const std::string_view last_word = line.substr(line.find_last_of(" \t") + 1);
    if (line.find(kStepHook) != std::string_view::npos) {
      step = line;
      labels.clear();
    } else if (line.starts_with(".L") && line.ends_with(':')) {
      labels.insert(line.substr(0, line.size() - 1));
    } else if (!line.starts_with("\t.") && labels.contains(last_word)) {
      lines.push_back(step);
    }
    lines.push_back(line);
  }
  return lines;
}

}  // namespace

std::string with_line_table(std::string_view assembly) {
  const std::string users_file = file_number(assembly, kSourceName);
  std::string code;
  std::vector<LineTable::Entry> entries;
  int line = 0;
  const auto add_entry = [&](bool starts_basic_block) {
    code += fmt::format(".Lentry{}:\n", entries.size());
    entries.push_back({nullptr, line, starts_basic_block ? 1 : 0});
  };

  // A function that returns a value has its last basic block after it has reported its exit, where
  // that would pass for a step of its caller.
  std::size_t last_step = 0, last_exit = SIZE_MAX;  // Among the entries.
  for (const std::string_view whole : lines_with_a_step_in_each_loop(assembly)) {
    const std::string_view statement = trimmed(whole);
    const auto calls = [&](std::string_view hook) {
      return statement.find(hook) != std::string_view::npos;
    };
    if (statement.starts_with(".loc ")) {
      std::string word, file;
      std::istringstream{std::string(statement)} >> word >> file >> line;
      if (file != users_file) line = 0;
    } else if (statement == ".cfi_endproc") {
      if (last_step >= std::exchange(last_exit, SIZE_MAX)) entries[last_step].line = 0;
      line = 0;
      add_entry(true);
    } else if (calls(kStepHook)) {
      last_step = entries.size();
      add_entry(true);
    } else if (whole.starts_with('\t') && !statement.starts_with('.')) {
      if (calls("__tsan_func_exit")) last_exit = entries.size();
      if (entries.empty() || entries.back().line != line) add_entry(false);
    }
    code.append(whole).push_back('\n');
  }

  code += ".data\n.balign 8\n.globl filterscope_lines\nfilterscope_lines:\n";
  for (int index = 0; const LineTable::Entry& entry : entries)
    code += fmt::format(".quad .Lentry{}\n.long {}, {}\n", index++, entry.line,
                        entry.starts_basic_block);
  return code + ".quad 0, 0\n";
}

LineTable::LineTable(const Entry* entries) {
  for (; entries->address != nullptr; ++entries) entries_.push_back(*entries);
  // The end of one function may share its address with the start of the next.
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    return std::pair(entry.address, -entry.starts_basic_block);
  });
  // A call returns to the byte after its last, so each entry begins one position later.
  begin_ = reinterpret_cast<std::uintptr_t>(entries_.front().address);
  for (std::uint32_t next = 1; next < entries_.size(); ++next)
    entry_at_.resize(entries_[next].address - entries_.front().address + 1, next - 1);
}

std::vector<int> LineTable::lines_from(Position position) const {
  std::vector<int> lines;
  std::size_t at = entry_at_[position];
  do {
    const int line = entries_[at].line;
    if (line != 0 && std::ranges::count(lines, line) == 0) lines.push_back(line);
  } while (entries_[++at].starts_basic_block == 0);
  return lines;
}

}  // namespace filterscope::user_kernel
