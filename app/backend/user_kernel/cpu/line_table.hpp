// Which line of a user's file each instruction of the traced build comes from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace filterscope::user_kernel {

// Adds the symbol `filterscope_lines` to the compiler's assembly, from its .loc directives. That
// spares the emulator a reader of DWARF.
std::string with_line_table(std::string_view assembly);

class LineTable {
 public:
  // Instructions, from `address` to that of the next entry.
  struct Entry {
    const char* address;
    std::int32_t line;  // 0 outside the user's file.
    std::int32_t starts_basic_block;
  };

  // `entries` is that symbol. The last has no address.
  explicit LineTable(const Entry* entries);

  // A call's place in the code. Later calls in a function have larger ones.
  using Position = std::uint32_t;
  // Of the call that returns to `code`. It is 0 unless the call is in the user's file.
  Position position_of(const void* code) const {
    const auto offset = reinterpret_cast<std::uintptr_t>(code) - begin_;
    return offset < entry_at_.size() && line_at(offset) != 0 ? offset : 0;
  }

  int line_at(Position position) const { return entries_[entry_at_[position]].line; }
  // From `position` to the end of its basic block.
  std::vector<int> lines_from(Position position) const;

 private:
  std::vector<Entry> entries_;  // By address.
  std::uintptr_t begin_;
  std::vector<std::uint32_t> entry_at_;  // For each position.
};

}  // namespace filterscope::user_kernel
