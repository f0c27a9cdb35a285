// The functions that the compiler's sanitizers call from a user's kernel. They take the place of
// the sanitizers' own libraries, and are compiled apart so that they are not instrumented
// themselves.
#include "kernels/user_kernel/cpu/interface.hpp"

using filterscope::user_kernel::Access;
using filterscope::user_kernel::MistakeKind;

// What each check of -fsanitize=undefined passes first.
struct SourceLocation {
  const char* file;
  unsigned line;
};

template <typename Word>
static bool compare_and_swap(volatile void* at, void* expected, const void* desired) {
  return __atomic_compare_exchange_n(static_cast<volatile Word*>(at), static_cast<Word*>(expected),
                                     *static_cast<const Word*>(desired), false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST);
}

extern "C" {

// Loading the traced build runs a constructor of the compiler's, before the table is filled in.
__attribute__((visibility("default"))) filterscope::user_kernel::Runtime filterscope_runtime{
    .enter = [](const void*) {}, .leave = [] {}, .step = [](const void*) {}};

bool filterscope_compare_and_swap(volatile void* at, unsigned long bytes, void* expected,
                                  const void* desired) {
  return bytes == 4 ? compare_and_swap<unsigned>(at, expected, desired)
                    : compare_and_swap<unsigned long long>(at, expected, desired);
}
void filterscope_fence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

// ---- Both builds ----

void __ubsan_handle_out_of_bounds_abort(void* where, void* /*index*/) {
  filterscope_runtime.give_up(MistakeKind::pointer, static_cast<SourceLocation*>(where)->line);
}
void __ubsan_handle_divrem_overflow_abort(void* where, void* /*left*/, void* /*right*/) {
  filterscope_runtime.give_up(MistakeKind::division, static_cast<SourceLocation*>(where)->line);
}
void __ubsan_handle_missing_return(void* where) {
  filterscope_runtime.give_up(MistakeKind::missing_return,
                              static_cast<SourceLocation*>(where)->line);
}

// ---- The traced build ----

#define CALLER __builtin_return_address(0)

void __tsan_init() {}
void __tsan_func_entry(void* caller) {
  filterscope_runtime.enter(caller);
}
void __tsan_func_exit(void* /*unused*/) {
  filterscope_runtime.leave();
}
void __sanitizer_cov_trace_pc() {
  filterscope_runtime.step(CALLER);
}

#define ACCESSES(kind)                                                                             \
  SIZED(kind, 1)                                                                                   \
  SIZED(kind, 2)                                                                                   \
  SIZED(kind, 4) SIZED(kind, 8) SIZED(kind, 16) void __tsan_##kind##_range(void* at, long bytes) { \
    filterscope_runtime.access(CALLER, at, bytes, Access::kind);                                   \
  }
#define SIZED(kind, bytes)                                       \
  void __tsan_##kind##bytes(void* at) {                          \
    filterscope_runtime.access(CALLER, at, bytes, Access::kind); \
  }
ACCESSES(read)
ACCESSES(write)
}
