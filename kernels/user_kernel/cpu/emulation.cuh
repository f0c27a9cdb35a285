// What the host's compiler reads before a user's kernel: CUDA in plain C++, and then the prelude.
#pragma once

#include "kernels/user_kernel/cpu/cooperation.cuh"

template <typename Value>
Value __ldg(const Value* at) {
  return *at;
}

template <typename Texel>
Texel tex3D(unsigned long long texture, float u, float v, float w) {
  float rgba[4];
  filterscope_runtime.fetch(texture, {u, v, w}, rgba);
  return {rgba[0], rgba[1], rgba[2], rgba[3]};
}

namespace filterscope::user_kernel {

[[noreturn]] inline void give_up(MistakeKind why, int line) {
  filterscope_runtime.give_up(why, line);
  __builtin_unreachable();
}

inline unsigned dynamic_shared_bytes() {
  return filterscope_built_ins()->dynamic_shared_bytes;
}

// The compiler cannot see through this, so it keeps the address and does not look it up at each
// use.
template <typename Element>
Element* shared_address(Element* memory) {
  __asm__("" : "+r"(memory));
  return memory;
}

using Word = unsigned;
// A pixel's four channels fit one vector register, but a compiler does not put them there unasked.
using FourFloats = float __attribute__((vector_size(16)));
using FourInts = int __attribute__((vector_size(16)));

template <typename Wide, typename Narrow>
Wide widened(Narrow pixel) {
  const FourInts word = FourInts{} + __builtin_bit_cast(int, pixel);
  const FourInts levels = word >> FourInts{0, 8, 16, 24} & 0xFF;
  return __builtin_bit_cast(Wide, __builtin_convertvector(levels, FourFloats));
}

template <typename Pixel>
FourFloats as_vector(Pixel pixel) {
  return __builtin_bit_cast(FourFloats, pixel);
}

}  // namespace filterscope::user_kernel

// clang-format off
#ifdef __SANITIZE_THREAD__
// The traced build sees assignments, but not the plain copies that pass a struct to a function.
#define FILTERSCOPE_COPIES(Pixel, Word)                                          \
  Pixel(const Pixel& other) { *this = other; }                                   \
  Pixel& operator=(const Pixel& other) {                                         \
    using Whole = filterscope::user_kernel::Word;                                \
    *reinterpret_cast<Whole*>(this) = *reinterpret_cast<const Whole*>(&other);   \
    return *this;                                                                \
  }
#else
#define FILTERSCOPE_COPIES(Pixel, Word)
#define FILTERSCOPE_VECTOR_OPERATOR(Pixel, sign, Right, right)                   \
  inline Pixel operator sign(Pixel p, Right q) {                                 \
    using filterscope::user_kernel::as_vector;                                   \
    return __builtin_bit_cast(Pixel, as_vector(p) sign right);                   \
  }
#define FILTERSCOPE_VECTOR_ARITHMETIC(Pixel)                                     \
  FILTERSCOPE_VECTOR_OPERATOR(Pixel, +, Pixel, as_vector(q))                     \
  FILTERSCOPE_VECTOR_OPERATOR(Pixel, -, Pixel, as_vector(q))                     \
  FILTERSCOPE_VECTOR_OPERATOR(Pixel, *, float, q)
#endif
// clang-format on

// It keeps the report of a mistake out of the loops that have none.
#define FILTERSCOPE_COLD __attribute__((cold, noinline))

inline void __trap(int line = __builtin_LINE()) {
  give_up(filterscope::user_kernel::MistakeKind::assertion, line);
}

#include "kernels/user_kernel/prelude.cuh"

namespace filterscope::user_kernel {

template <typename Type>
struct Stored {
  using type = Type;
};
template <typename Type>
struct Stored<Type&> : Stored<Type> {};

template <auto kernel, typename... Rest>
struct Caller {
  static void call(void* const* /*next*/, auto&... taken) { kernel(taken...); }
};
template <auto kernel, typename First, typename... Rest>
struct Caller<kernel, First, Rest...> {
  static void call(void* const* next, auto&... taken) {
    auto& argument = *static_cast<typename Stored<First>::type*>(*next);
    Caller<kernel, Rest...>::call(next + 1, taken..., argument);
  }
};
template <auto kernel, typename... Arguments>
Caller<kernel, Arguments...> caller_of(void (*)(Arguments...));

// A RunThread.
template <auto kernel>
void run_thread(const ThreadPlace& place, void* const* arguments) {
  *filterscope_built_ins() = {{place.thread.x, place.thread.y, 0},
                              {place.block.x, place.block.y, 0},
                              {place.block_size.x, place.block_size.y},
                              {place.grid_size.x, place.grid_size.y},
                              place.shared_bytes};
  decltype(caller_of<kernel>(kernel))::call(arguments);
}

// The host reads a pass's signature from the mangled name of this.
template <int pass, Signature signature>
char described_pass;

}  // namespace filterscope::user_kernel

#define asm _Pragma("GCC error \"inline PTX needs a GPU\"") __asm__
