// CUDA's keywords, vector types and built-in variables, for the host's compiler.
//
// One thread of the host runs all the threads of a block, as fibres. So a variable of which each
// block has its own is thread_local.
#pragma once

#include "kernels/user_kernel/cpu/interface.hpp"

#define __CUDA_ARCH__ 750
#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __shared__ thread_local
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(...)
#define NULL nullptr

#define FILTERSCOPE_EXPORT extern "C" __attribute__((visibility("default")))

using size_t = decltype(sizeof 0);
using ptrdiff_t = long;

// clang-format off
#ifdef __SANITIZE_THREAD__
// The traced build sees a plain assignment, but not a call whose result goes straight into memory.
#define FILTERSCOPE_ASSIGNS(Vector)                                           \
  Vector& operator=(const Vector& other) {                                    \
    struct alignas(Vector) Whole { char bytes[sizeof(Vector)]; };             \
    *reinterpret_cast<Whole*>(this) = *reinterpret_cast<const Whole*>(&other); \
    return *this;                                                             \
  }
#else
#define FILTERSCOPE_ASSIGNS(Vector)
#endif
#define FILTERSCOPE_VECTORS(name, T)                                          \
  struct name##1 { T x; };                                                    \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; FILTERSCOPE_ASSIGNS(name##2) }; \
  struct name##3 { T x, y, z; FILTERSCOPE_ASSIGNS(name##3) };                 \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                \
    T x, y, z, w; FILTERSCOPE_ASSIGNS(name##4) };                             \
  inline name##1 make_##name##1(T x) { return {x}; }                          \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                  \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }          \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
FILTERSCOPE_VECTORS(char, signed char)
FILTERSCOPE_VECTORS(uchar, unsigned char)
FILTERSCOPE_VECTORS(short, short)
FILTERSCOPE_VECTORS(ushort, unsigned short)
FILTERSCOPE_VECTORS(int, int)
FILTERSCOPE_VECTORS(uint, unsigned)
FILTERSCOPE_VECTORS(long, long)
FILTERSCOPE_VECTORS(ulong, unsigned long)
FILTERSCOPE_VECTORS(longlong, long long)
FILTERSCOPE_VECTORS(ulonglong, unsigned long long)
FILTERSCOPE_VECTORS(float, float)
FILTERSCOPE_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1)
      : x(across), y(down), z(deep) {}
};

struct FilterscopeBuiltIns {
  uint3 thread_index;
  uint3 block_index;
  dim3 block_size;
  dim3 grid_size;
  unsigned dynamic_shared_bytes;
};

// Each use of a thread_local in a shared library is a call, but a compiler makes only one call of a
// `const` function. The emulator knows its own variables from the user's by its name in them.
__attribute__((const, noipa)) inline FilterscopeBuiltIns* filterscope_built_ins() {
  thread_local FilterscopeBuiltIns own;
  return &own;
}
#define FILTERSCOPE_READ_ONLY(member) \
  (static_cast<const FilterscopeBuiltIns*>(filterscope_built_ins())->member)
#define threadIdx FILTERSCOPE_READ_ONLY(thread_index)
#define blockIdx FILTERSCOPE_READ_ONLY(block_index)
#define blockDim FILTERSCOPE_READ_ONLY(block_size)
#define gridDim FILTERSCOPE_READ_ONLY(grid_size)
constexpr int warpSize = filterscope::user_kernel::kWarpLanes;

extern "C" {
// Each `extern __shared__` array becomes another name for this one.
__attribute__((visibility("default"), aligned(128))) thread_local char
    filterscope_dynamic_shared[filterscope::user_kernel::kDynamicSharedRoom];

// These are in hooks.cuh.
extern filterscope::user_kernel::Runtime filterscope_runtime;
bool filterscope_compare_and_swap(volatile void* at, size_t bytes, void* expected,
                                  const void* desired);
void filterscope_fence();

int printf(const char* format, ...);
}
