// How threads work together, for the host's compiler: barriers, shuffles, votes and atomics.
#pragma once

#include "kernels/user_kernel/cpu/maths.cuh"

namespace filterscope::user_kernel {

// Other fibres run during these two calls, and each sets threadIdx for itself.
inline Votes wait_at_barrier(bool vote, int line) {
  const uint3 own = threadIdx;
  const Votes votes = filterscope_runtime.barrier(vote, line);
  filterscope_built_ins()->thread_index = own;
  return votes;
}

template <typename Value>
Gathered gather(LaneMask lanes, Value value, int line) {
  static_assert(sizeof(Value) <= sizeof(Bits), "a warp exchanges numbers of up to eight bytes");
  Bits bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  const uint3 own = threadIdx;
  const Gathered gathered = filterscope_runtime.gather(lanes, bits, line);
  filterscope_built_ins()->thread_index = own;
  return gathered;
}

inline int own_lane() {
  return (threadIdx.y * blockDim.x + threadIdx.x) % warpSize;
}

// A lane keeps its own value if the source lies outside its group of `width` lanes, or is absent.
template <typename Value>
Value shuffle(LaneMask lanes, Value value, int source, int width, int line) {
  const Gathered gathered = gather(lanes, value, line);
  if ((source & -width) == (own_lane() & -width) && (gathered.lanes >> source & 1) != 0)
    __builtin_memcpy(&value, &gathered.values[source], sizeof value);
  return value;
}

inline LaneMask lanes_with(const Gathered& gathered, Bits value) {
  LaneMask found = 0;
  for (int lane = 0; lane < warpSize; ++lane)
    found |= LaneMask{gathered.values[lane] == value} << lane;
  return found & gathered.lanes;
}

// Replaces `*at` by `change(*at)` in one step, and returns what it was.
template <typename Value, typename Change>
Value update(Value* at, Change change) {
  filterscope_runtime.access(nullptr, at, sizeof(Value), Access::atomic);
  for (Value old = 0;;) {
    const Value next = change(old);
    if (filterscope_compare_and_swap(at, sizeof(Value), &old, &next)) return old;
  }
}

}  // namespace filterscope::user_kernel

// ---- A block ----

inline void __syncthreads(int line = __builtin_LINE()) {
  filterscope::user_kernel::wait_at_barrier(false, line);
}
inline int __syncthreads_count(int vote, int line = __builtin_LINE()) {
  return filterscope::user_kernel::wait_at_barrier(vote, line).yes;
}
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
  return __syncthreads_count(vote, line) > 0;
}
inline int __syncthreads_and(int vote, int line = __builtin_LINE()) {
  const auto [yes, all] = filterscope::user_kernel::wait_at_barrier(vote, line);
  return yes == all;
}

inline void __threadfence_block() {}
inline void __threadfence() {
  filterscope_fence();
}
inline void __nanosleep(unsigned /*nanoseconds*/) {}

// ---- A warp ----

inline void __syncwarp(unsigned lanes = ~0U, int line = __builtin_LINE()) {
  filterscope::user_kernel::gather(lanes, 0, line);
}
inline unsigned __activemask(int line = __builtin_LINE()) {
  return filterscope::user_kernel::gather(0, 0, line).lanes;
}
inline unsigned __ballot_sync(unsigned lanes, int vote, int line = __builtin_LINE()) {
  return lanes_with(filterscope::user_kernel::gather(lanes, vote != 0, line), 1);
}
inline int __any_sync(unsigned lanes, int vote, int line = __builtin_LINE()) {
  return __ballot_sync(lanes, vote, line) != 0;
}
inline int __all_sync(unsigned lanes, int vote, int line = __builtin_LINE()) {
  return __ballot_sync(lanes, !vote, line) == 0;
}
template <typename Value>
unsigned __match_any_sync(unsigned lanes, Value value, int line = __builtin_LINE()) {
  using namespace filterscope::user_kernel;
  const Gathered gathered = gather(lanes, value, line);
  return lanes_with(gathered, gathered.values[own_lane()]);
}

// The unary plus widens a small integer, as CUDA's overloads do.
#define FILTERSCOPE_SHUFFLE(name, source)                                         \
  template <typename Value>                                                       \
  auto name(unsigned lanes, Value value, int by, int width = warpSize,            \
            int line = __builtin_LINE())                                          \
      ->decltype(+value) {                                                        \
    const int lane = filterscope::user_kernel::own_lane();                        \
    return filterscope::user_kernel::shuffle(lanes, +value, source, width, line); \
  }
FILTERSCOPE_SHUFFLE(__shfl_sync, (lane & -width) | (by & (width - 1)))
FILTERSCOPE_SHUFFLE(__shfl_up_sync, lane - by)
FILTERSCOPE_SHUFFLE(__shfl_down_sync, lane + by)
FILTERSCOPE_SHUFFLE(__shfl_xor_sync, lane ^ by)

// ---- Atomics ----

#define FILTERSCOPE_ATOMIC(name, T, result)                                          \
  inline T name(T* at, T value) {                                                    \
    return filterscope::user_kernel::update(at, [=](T old) -> T { return result; }); \
  }
#define FILTERSCOPE_INTEGER_ATOMICS(T)                                                             \
  FILTERSCOPE_ATOMIC(atomicAdd, T, old + value)                                                    \
  FILTERSCOPE_ATOMIC(atomicSub, T, old - value)                                                    \
  FILTERSCOPE_ATOMIC(atomicExch, T, value)                                                         \
  FILTERSCOPE_ATOMIC(atomicMin, T, min(old, value))                                                \
  FILTERSCOPE_ATOMIC(atomicMax, T, max(old, value))                                                \
  FILTERSCOPE_ATOMIC(atomicAnd, T, (old & value))                                                  \
  FILTERSCOPE_ATOMIC(atomicOr, T, old | value)                                                     \
  FILTERSCOPE_ATOMIC(atomicXor, T, old ^ value)                                                    \
  inline T atomicCAS(T* at, T expected, T value) {                                                 \
    return filterscope::user_kernel::update(at,                                                    \
                                            [=](T old) { return old == expected ? value : old; }); \
  }
FILTERSCOPE_INTEGER_ATOMICS(int)
FILTERSCOPE_INTEGER_ATOMICS(unsigned)
FILTERSCOPE_INTEGER_ATOMICS(unsigned long long)
FILTERSCOPE_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
FILTERSCOPE_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
FILTERSCOPE_ATOMIC(atomicAdd, float, old + value)
FILTERSCOPE_ATOMIC(atomicAdd, double, old + value)
FILTERSCOPE_ATOMIC(atomicExch, float, value)

#define atomicAdd_block atomicAdd
#define atomicMin_block atomicMin
#define atomicMax_block atomicMax
