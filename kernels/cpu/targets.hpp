// Which instruction sets the CPU kernels are compiled for. Highway compiles a kernel's file once
// for each, and picks the best that the processor has at run time. Include this before Highway.
#pragma once

// Each further set would lengthen the build and speed up few machines. All of these have vectors
// of a fixed size and at least 128 bits, which the kernels rely on.
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_SSSE3 | HWY_NEON | HWY_EMU128)
#define HWY_WANT_SSSE3 1     // The least that an x86 processor needs.
#define HWY_BROKEN_EMU128 0  // Elsewhere, fall back on emulated vectors rather than single lanes.

#include <hwy/targets.h>

#include <tuple>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a template and a type.
// Highway dispatches functions and not templates, so a template gets a name for each depth.
#define FILTERSCOPE_AT_BOTH_DEPTHS(name) \
  constexpr auto& name##_8 = name<Rgba>; \
  constexpr auto& name##_16 = name<Rgba16>
#define FILTERSCOPE_EXPORT(name) \
  HWY_EXPORT(name##_8);          \
  HWY_EXPORT(name##_16)
#define FILTERSCOPE_DISPATCH(name, Pixel) \
  std::get<kIsDeep<Pixel>>(               \
      std::make_tuple(HWY_DYNAMIC_DISPATCH(name##_8), HWY_DYNAMIC_DISPATCH(name##_16)))
// NOLINTEND(bugprone-macro-parentheses)
