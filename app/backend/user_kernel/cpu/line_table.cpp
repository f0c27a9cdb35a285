#include "backend/user_kernel/cpu/line_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backend/user_kernel/assembly.hpp"
#include "backend/user_kernel/build.hpp"
#include "core/text.hpp"

namespace filterscope::user_kernel {

std::string with_line_table(std::string_view assembly) {
  const std::string users_file = file_number(assembly, kSourceName);
  std::string code;
  std::string table;
  int count = 0;
  int line = 0;
  int listed_line = -1;
  const auto add_entry = [&](bool starts_basic_block) {
    code += fmt::format(".Lentry{}:\n", count);
    table += fmt::format(".quad .Lentry{}\n.long {}, {:d}\n", count++, line, starts_basic_block);
    listed_line = line;
  };

  for (const std::string_view whole : lines_of(assembly)) {
    const std::string_view statement = trimmed(whole);
    if (statement.starts_with(".loc ") || statement.starts_with(".loc\t")) {
      std::string word, file;
      std::istringstream{std::string(statement)} >> word >> file >> line;
      if (file != users_file) line = 0;
    } else if (statement == ".cfi_endproc") {
      line = 0;
      add_entry(true);
    } else if (whole.starts_with('\t') && !statement.starts_with('.')) {
      const bool is_step = statement.find("__sanitizer_cov_trace_pc") != std::string_view::npos;
      if (is_step || line != listed_line) add_entry(is_step);
    }
    code.append(whole).push_back('\n');
  }
  return fmt::format(
      "{}.data\n.balign 8\n.globl filterscope_lines\nfilterscope_lines:\n{}.quad 0, 0\n", code,
      table);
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
