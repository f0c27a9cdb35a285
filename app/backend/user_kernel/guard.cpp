#include "backend/user_kernel/guard.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <regex>
#include <set>
#include <sstream>

#include "backend/user_kernel/assembly.hpp"
#include "backend/user_kernel/build.hpp"
#include "core/text.hpp"

namespace filterscope::user_kernel {
namespace {

constexpr std::string_view kCheck =
    ".func filterscope_check(.reg .b64 at, .reg .b64 size, .reg .b64 miss)";

// Ends the thread if the predicate `bad` holds.
std::string give_up(std::string_view miss) {
  return fmt::format("@bad red.global.min.u64 [filterscope_mailbox], {};\n@bad exit;\n", miss);
}

// Returns from the check if the access lies within `bytes` from `begin`.
constexpr std::string_view kReturnIfWithin = R"(sub.u64 begin, at, begin;
setp.lt.u64 good, begin, bytes;
add.u64 begin, begin, size;
setp.le.and.u64 good, begin, bytes, good;
@good ret;
)";

// Notes the span of all that malloc has given out, in which the check lets an access pass.
constexpr std::string_view kMalloc =
    ".func (.param .b64 block) filterscope_malloc(.param .b64 size)";
constexpr std::string_view kMallocBody = R"({
.reg .b64 begin, bytes;
.reg .pred good;
.param .b64 asked;
.param .b64 given;
ld.param.b64 bytes, [size];
st.param.b64 [asked], bytes;
call.uni (given), malloc, (asked);
ld.param.b64 begin, [given];
st.param.b64 [block], begin;
setp.ne.u64 good, begin, 0;
@good red.global.min.u64 [filterscope_heap], begin;
add.u64 begin, begin, bytes;
@good red.global.max.u64 [filterscope_heap+8], begin;
membar.gl;
ret;
}
)";
constexpr std::string_view kHeapRange = R"(ld.volatile.global.u64 begin, [filterscope_heap];
ld.volatile.global.u64 bytes, [filterscope_heap+8];
sub.u64 bytes, bytes, begin;
)";

class Guard {
 public:
  explicit Guard(std::string_view ptx)
      : users_file_(file_number(ptx, kSourceName)),
        prelude_(file_number(ptx, "prelude.cuh")),
        calls_malloc_(ptx.find(") malloc") != std::string_view::npos) {
    for (std::istringstream lines{std::string(ptx)}; std::getline(lines, line_);) {
      // Initialisers are skipped, since they can be too long for a regex.
      constexpr std::size_t kLongest = 500;
      const std::string statement(trimmed(line_).substr(0, kLongest));
      statement.starts_with('.') ? take_directive(statement) : take_instruction(statement);
      text_ += line_ + "\n";
    }
    if (calls_malloc_) {
      text_ += fmt::format("{}\n{}", kMalloc, kMallocBody);
      own_ranges_ += fmt::format("{}{}", kHeapRange, kReturnIfWithin);
    }
    add_check();
  }

  const std::string& text() const { return text_; }

 private:
  void take_directive(const std::string& statement) {
    static const std::regex kLocation(R"(\.loc\s+(\d+) (\d+) (?:.*inlined_at (\d+))?)");
    static const std::regex kVariable(
        R"(^(?:\.visible |\.weak )?\.(global|const|local) .*?\.[bufs](\d+)\s+([\w$]+)(?:\[(\d+)\])?)");
    std::smatch match;
    if (statement.starts_with(".target")) {
      reserves_shared_ = !statement.ends_with("sm_75");
    } else if (statement.starts_with(".address_size")) {
      line_ += fmt::format("\n{};", kCheck);
      if (calls_malloc_)
        line_ += fmt::format("\n{};\n.global .u64 filterscope_heap[2] = {{-1, 0}};", kMalloc);
    } else if (std::regex_search(statement, match, kLocation)) {
      if (match[1] == users_file_ && match[2] != "0") users_line_ = std::stoi(match[2]);
      is_in_prelude_ = match[3] == prelude_;
    } else if (std::regex_search(statement, match, kVariable)) {
      const auto bytes = std::stoll(match[2]) / 8 * (match[4].matched ? std::stoll(match[4]) : 1);
      if (match[1] != "local") {
        own_ranges_ += fmt::format("cvta.{}.u64 begin, {};\nmov.u64 bytes, {};\n{}", match.str(1),
                                   match.str(3), bytes, kReturnIfWithin);
      } else if (is_entry_) {  // Any other function may be passed its caller's stack.
        stack_ = match[3];
        stack_bytes_ = bytes;
      }
    } else if (const bool is_entry = statement.find(".entry ") != std::string::npos;
               is_entry || statement.find(".func ") != std::string::npos) {
      is_entry_ = is_entry;
      stack_.clear();
    }
  }

  void take_instruction(const std::string& statement) {
    static const std::regex kAccess(
        R"(^(@!?%p\d+ )?(?:ld|ldu|st|atom|red)(\.\S+)\s[^\[]*\[([%\w$]+)(?:\+(-?\d+))?\])");
    static const std::regex kBranch(R"(^(?:@\S+ )?bra\S*\s+(\S+);)");
    static const std::regex kCallOfMalloc(R"((^|, )malloc,)");
    std::smatch match;
    if (std::regex_search(statement, kCallOfMalloc)) {
      line_ = replaced(line_, "malloc,", "filterscope_malloc,");
    } else if (statement.ends_with(':')) {
      labels_.insert(statement.substr(0, statement.size() - 1));
    } else if (statement == "trap;") {
      add(fmt::format("setp.eq.u32 bad, 0, 0;\n{}", give_up(miss(MistakeKind::assertion))));
    } else if (std::regex_search(statement, match, kBranch) && labels_.contains(match[1])) {
      guard_loop();
    } else if (std::regex_search(statement, match, kAccess)) {
      guard_access(match.str(1), match.str(2), match.str(3), match[4].matched ? match.str(4) : "0");
    }
  }

  // Ends the thread if the host has asked. Only about one turn in 256 reads memory to find out.
  void guard_loop() {
    add(fmt::format(R"(mov.u32 word, %clock;
and.b32 word, word, 0xFF00;
setp.eq.u32 bad, word, 0;
@bad ld.volatile.global.u32 word, [filterscope_mailbox+{}];
setp.eq.u32 bad, word, 0;
{})",
                    offsetof(Mailbox, loops_may_run), give_up(miss(MistakeKind::loop))));
  }

  void guard_access(const std::string& condition, const std::string& modifiers,
                    const std::string& base, const std::string& offset) {
    static const std::regex kSpace(R"(\.(global|shared|local|const|param))");
    static const std::regex kType(R"((?:\.v(\d))?\.[bufs](\d+)$)");
    std::smatch type;
    std::smatch found;
    const std::string space = std::regex_search(modifiers, found, kSpace) ? found.str(1) : "";
    // An Input has checked its own reads, and they are most of a kernel's accesses.
    const bool is_input = is_in_prelude_ && modifiers.starts_with(".global.nc");
    if (is_input || space == "param" || !std::regex_search(modifiers, type, kType)) return;
    const int size = (type[1].matched ? std::stoi(type[1]) : 1) * std::stoi(type[2]) / 8;

    const bool is_narrow = base.starts_with("%r") && !base.starts_with("%rd");
    const std::string address =
        is_narrow ? fmt::format("add.s32 word, {}, {};\ncvt.u64.u32 at, word;\n", base, offset)
                  : fmt::format("mov.u64 at, {};\nadd.s64 at, at, {};\n", base, offset);
    if (space != "local") {
      add(fmt::format("{}{}{}call filterscope_check, (at, {}, {});\n", address,
                      space.empty() ? "" : fmt::format("cvta.{}.u64 at, at;\n", space), condition,
                      size, miss(MistakeKind::pointer)));
    } else if (!stack_.empty() && condition.empty()) {
      add(fmt::format("{}mov.u64 begin, {};\nsub.u64 at, at, begin;\nsetp.gt.u64 bad, at, {};\n{}",
                      address, stack_, stack_bytes_ - size, give_up(miss(MistakeKind::pointer))));
    }
  }

  void add(const std::string& instructions) {
    text_ += fmt::format("{{\n.reg .b64 at, begin;\n.reg .b32 word;\n.reg .pred bad;\n{}}}\n",
                         instructions);
  }

  // For an access of `size` bytes at a generic address. From compute 8.0 on, a block has a kilobyte
  // of shared memory that %total_smem_size leaves out.
  void add_check() {
    text_ += fmt::format(R"({}
{{
.reg .b64 begin, bytes;
.reg .b32 word;
.reg .pred good, bad;
sub.u64 bytes, size, 1;
and.b64 bytes, bytes, at;
setp.ne.u64 bad, bytes, 0;
{}isspacep.local good, at;
@good ret;
mov.u32 word, %total_smem_size;
cvt.u64.u32 bytes, word;
add.u64 bytes, bytes, {};
mov.u64 begin, 0;
cvta.shared.u64 begin, begin;
{})",
                         kCheck, give_up("miss"), reserves_shared_ ? 1024 : 0, kReturnIfWithin);
    for (std::size_t at = offsetof(Mailbox, pictures); at < sizeof(Mailbox); at += sizeof(Range)) {
      text_ += fmt::format(
          "ld.global.u64 begin, [filterscope_mailbox+{}];\nld.global.u64 bytes, "
          "[filterscope_mailbox+{}];\n{}",
          at, at + offsetof(Range, bytes), kReturnIfWithin);
    }
    text_ += fmt::format("{}not.pred bad, good;\n{}ret;\n}}\n", own_ranges_, give_up("miss"));
  }

  std::string miss(MistakeKind kind) const {
    const Miss line = users_line_ & ((1 << kMissLineBits) - 1);
    return std::to_string((Miss(kind) << kMissLineBits | line) << 2 * kMissCoordinateBits);
  }

  const std::string users_file_;
  const std::string prelude_;
  const bool calls_malloc_;
  std::string line_;
  std::string text_;
  std::string own_ranges_;  // The tests for the kernel's global variables.
  bool reserves_shared_ = false;

  // These describe the statement that is being read.
  std::set<std::string> labels_;  // A branch to one of them is a loop.
  int users_line_ = 0;
  bool is_in_prelude_ = false;
  bool is_entry_ = false;
  std::string stack_;
  long long stack_bytes_ = 0;
};

}  // namespace

std::string guarded(std::string_view ptx) {
  return Guard(ptx.substr(0, ptx.find('\0'))).text();
}

std::string for_driver(std::string ptx, int driver_version) {
  // CUDA 12.N has PTX 8.N, except that 12.6, 12.8 and 12.9 have the one before. 13.N has 9.N.
  const int release = driver_version % 1000 / 10;
  const int major = driver_version / 1000 - 4;
  const std::string newest =
      fmt::format("{}.{}", major, major == 8 && release > 5 ? release - 1 : release);
  constexpr std::string_view kDirective = "\n.version ";
  const std::size_t at = ptx.find(kDirective) + kDirective.size();
  if (ptx.compare(at, newest.size(), newest) > 0) ptx.replace(at, newest.size(), newest);
  return ptx;
}

}  // namespace filterscope::user_kernel
