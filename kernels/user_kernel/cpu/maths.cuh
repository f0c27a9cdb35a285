// CUDA's maths functions and intrinsics, for the host's compiler. The standard headers would take
// longer to compile than the kernel does.
#pragma once

#include "kernels/user_kernel/cpu/keywords.cuh"

// clang-format off

// ---- What C has too ----

#define FILTERSCOPE_UNARY(name)                                               \
  inline auto name##f(float x) { return __builtin_##name##f(x); }             \
  inline auto name(float x) { return __builtin_##name##f(x); }                \
  inline auto name(double x) { return __builtin_##name(x); }                  \
  inline auto name(int x) { return __builtin_##name(x); }
#define FILTERSCOPE_BINARY(name)                                              \
  inline float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); }   \
  template <typename X, typename Y>                                           \
  auto name(X x, Y y) -> decltype(__builtin_##name(x, y)) { return __builtin_##name(x, y); }

FILTERSCOPE_UNARY(acos)  FILTERSCOPE_UNARY(acosh)  FILTERSCOPE_UNARY(asin)
FILTERSCOPE_UNARY(asinh) FILTERSCOPE_UNARY(atan)   FILTERSCOPE_UNARY(atanh)
FILTERSCOPE_UNARY(cbrt)  FILTERSCOPE_UNARY(ceil)   FILTERSCOPE_UNARY(cos)
FILTERSCOPE_UNARY(cosh)  FILTERSCOPE_UNARY(erf)    FILTERSCOPE_UNARY(erfc)
FILTERSCOPE_UNARY(exp10) FILTERSCOPE_UNARY(exp2)
FILTERSCOPE_UNARY(expm1) FILTERSCOPE_UNARY(fabs)   FILTERSCOPE_UNARY(floor)
FILTERSCOPE_UNARY(lgamma) FILTERSCOPE_UNARY(log)   FILTERSCOPE_UNARY(log10)
FILTERSCOPE_UNARY(log1p) FILTERSCOPE_UNARY(log2)   FILTERSCOPE_UNARY(lrint)
FILTERSCOPE_UNARY(lround) FILTERSCOPE_UNARY(nearbyint) FILTERSCOPE_UNARY(rint)
FILTERSCOPE_UNARY(round) FILTERSCOPE_UNARY(sin)    FILTERSCOPE_UNARY(sinh)
FILTERSCOPE_UNARY(sqrt)  FILTERSCOPE_UNARY(tan)    FILTERSCOPE_UNARY(tanh)
FILTERSCOPE_UNARY(tgamma) FILTERSCOPE_UNARY(trunc)
FILTERSCOPE_BINARY(atan2) FILTERSCOPE_BINARY(copysign) FILTERSCOPE_BINARY(fdim)
FILTERSCOPE_BINARY(fmod)  FILTERSCOPE_BINARY(hypot)    FILTERSCOPE_BINARY(pow)
FILTERSCOPE_BINARY(remainder)

// Inner loops are full of the next few, and the C library's would be calls.

// e^x is 2^n e^r, where r is small enough for a short series. Like CUDA's, it errs by up to two
// units in the last place.
inline float expf(float x) {
  x = x < -128 ? -128 : x > 128 ? 128 : x;
  const float n = rintf(x * 1.44269504f);
  const float r = x - n * 0.693359375f + n * 2.12194440e-4f;
  const float series =
      1 + r * (1 + r * (1 / 2.f + r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f))))));
  return series * __builtin_bit_cast(double, (1023ULL + int(n)) << 52);
}
inline float exp(float x) { return expf(x); }
inline double exp(double x) { return __builtin_exp(x); }
inline double exp(int x) { return __builtin_exp(x); }

// Each gives the other number if one is NaN.
inline float fminf(float x, float y) { return x < y || y != y ? x : y; }
inline float fmaxf(float x, float y) { return x > y || y != y ? x : y; }
inline float fmin(float x, float y) { return fminf(x, y); }
inline float fmax(float x, float y) { return fmaxf(x, y); }
template <typename X, typename Y>
auto fmin(X x, Y y) -> decltype(__builtin_fmin(x, y)) { return __builtin_fmin(x, y); }
template <typename X, typename Y>
auto fmax(X x, Y y) -> decltype(__builtin_fmax(x, y)) { return __builtin_fmax(x, y); }

inline float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
inline float ldexpf(float x, int power) { return __builtin_ldexpf(x, power); }
inline float frexpf(float x, int* power) { return __builtin_frexpf(x, power); }
inline float modff(float x, float* whole) { return __builtin_modff(x, whole); }
inline double ldexp(double x, int power) { return __builtin_ldexp(x, power); }
inline float modf(float x, float* whole) { return __builtin_modff(x, whole); }
inline double modf(double x, double* whole) { return __builtin_modf(x, whole); }
inline float nanf(const char* /*payload*/) { return __builtin_nanf(""); }
inline bool isnan(double x) { return __builtin_isnan(x); }
inline bool isinf(double x) { return __builtin_isinf(x); }
inline bool isfinite(double x) { return __builtin_isfinite(x); }
inline bool signbit(double x) { return __builtin_signbit(x); }

inline int abs(int x) { return x < 0 ? -x : x; }
inline long abs(long x) { return x < 0 ? -x : x; }
inline long long abs(long long x) { return x < 0 ? -x : x; }
inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }
inline float abs(float x) { return fabs(x); }
inline double abs(double x) { return fabs(x); }

inline void* memcpy(void* to, const void* from, size_t bytes) {
  filterscope_runtime.access(nullptr, from, bytes, filterscope::user_kernel::Access::read);
  filterscope_runtime.access(nullptr, to, bytes, filterscope::user_kernel::Access::write);
  return __builtin_memcpy(to, from, bytes);
}
inline void* memset(void* to, int value, size_t bytes) {
  filterscope_runtime.access(nullptr, to, bytes, filterscope::user_kernel::Access::write);
  return __builtin_memset(to, value, bytes);
}

// ---- What only CUDA has ----

// The comparison converts both to the result's type.
#define FILTERSCOPE_MIN_MAX(Result, X, Y)                                     \
  inline Result min(X x, Y y) { return x < y ? x : y; }                       \
  inline Result max(X x, Y y) { return x > y ? x : y; }
#define FILTERSCOPE_MIN_MAX_OF_BOTH_SIGNS(T)                                  \
  FILTERSCOPE_MIN_MAX(T, T, T)                                                \
  FILTERSCOPE_MIN_MAX(unsigned T, unsigned T, unsigned T)                     \
  FILTERSCOPE_MIN_MAX(unsigned T, T, unsigned T)                              \
  FILTERSCOPE_MIN_MAX(unsigned T, unsigned T, T)
FILTERSCOPE_MIN_MAX_OF_BOTH_SIGNS(int)
FILTERSCOPE_MIN_MAX_OF_BOTH_SIGNS(long)
FILTERSCOPE_MIN_MAX_OF_BOTH_SIGNS(long long)
FILTERSCOPE_MIN_MAX(double, double, double)
FILTERSCOPE_MIN_MAX(double, float, double)
FILTERSCOPE_MIN_MAX(double, double, float)
inline float min(float x, float y) { return fminf(x, y); }
inline float max(float x, float y) { return fmaxf(x, y); }

inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }

inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float norm3df(float x, float y, float z) { return sqrtf(x * x + y * y + z * z); }
inline float sinpif(float x) { return sin(3.14159265358979323846 * x); }
inline float cospif(float x) { return cos(3.14159265358979323846 * x); }
inline void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
inline void sincos(double x, double* sine, double* cosine) { *sine = sin(x), *cosine = cos(x); }
inline float fdividef(float x, float y) { return x / y; }

// On a GPU these are quicker and less exact.
inline float __expf(float x) { return expf(x); }
inline float __exp10f(float x) { return exp10f(x); }
inline float __logf(float x) { return logf(x); }
inline float __log2f(float x) { return log2f(x); }
inline float __log10f(float x) { return log10f(x); }
inline float __sinf(float x) { return sinf(x); }
inline float __cosf(float x) { return cosf(x); }
inline float __tanf(float x) { return tanf(x); }
inline float __powf(float x, float y) { return powf(x, y); }
inline float __fdividef(float x, float y) { return x / y; }
inline void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

inline float __fadd_rn(float x, float y) { return x + y; }
inline float __fsub_rn(float x, float y) { return x - y; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// They saturate, and NaN gives 0.
inline int __float2int_rz(float x) {
  return x >= 0x1p31f ? 0x7FFFFFFF : x > -0x1p31f ? int(x) : x == x ? -0x7FFFFFFF - 1 : 0;
}
inline unsigned __float2uint_rz(float x) { return x >= 0x1p32f ? ~0U : x > 0 ? unsigned(x) : 0; }
inline int __float2int_rn(float x) { return __float2int_rz(rintf(x)); }
inline int __float2int_rd(float x) { return __float2int_rz(floorf(x)); }
inline int __float2int_ru(float x) { return __float2int_rz(ceilf(x)); }
inline unsigned __float2uint_rn(float x) { return __float2uint_rz(rintf(x)); }
inline unsigned __float2uint_rd(float x) { return __float2uint_rz(floorf(x)); }
inline unsigned __float2uint_ru(float x) { return __float2uint_rz(ceilf(x)); }
inline float __int2float_rn(int x) { return x; }
inline float __uint2float_rn(unsigned x) { return x; }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
inline int __mulhi(int x, int y) { return 1LL * x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return 1ULL * x * y >> 32; }
inline unsigned __sad(int x, int y, unsigned sum) { return sum + max(x, y) - min(x, y); }
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + max(x, y) - min(x, y); }

// clang-format on

inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (x >> bit & 1) << (31 - bit);
  return reversed;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const unsigned long long bytes = 1ULL * high << 32 | low;
  unsigned chosen = 0;
  for (int i = 0; i < 4; ++i) chosen |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
  return chosen;
}

inline unsigned __vabsdiffu4(unsigned x, unsigned y) {
  unsigned gaps = 0;
  for (int at = 0; at < 32; at += 8) gaps |= __usad(x >> at & 0xFF, y >> at & 0xFF, 0) << at;
  return gaps;
}

inline unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
  for (int at = 0; at < 32; at += 8) sum += (x >> at & 0xFF) * (y >> at & 0xFF);
  return sum;
}

inline int __dp4a(int x, int y, int sum) {
  for (int at = 0; at < 32; at += 8) sum += (x << at >> 24) * (y << at >> 24);
  return sum;
}
