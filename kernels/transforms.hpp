// Transforms of eight values, in place. A Value is a float, or a vector of floats on the CPU.
#pragma once

#include "filterscope/view.hpp"

// Inlining gives the code the instruction set of its caller, and keeps the values in registers.
#define FILTERSCOPE_INLINE [[gnu::always_inline]] FILTERSCOPE_HOST_DEVICE inline

#ifdef __CUDA_ARCH__
#define FILTERSCOPE_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define FILTERSCOPE_UNROLL
#else
#define FILTERSCOPE_UNROLL _Pragma("GCC unroll 8")
#endif

namespace filterscope {

// The values to transform are `first[0]`, `first[kStep]` and so on.
template <int kStep, typename Value>
struct Eight {
  Value* first;
  FILTERSCOPE_INLINE Value& operator[](int i) const { return first[i * kStep]; }
};

template <int kStep, typename Value>
FILTERSCOPE_INLINE Eight<kStep, Value> every(Value* first) {
  return {first};
}

namespace cosines {

// Half the cosine of so many sixteenths of pi.
inline constexpr float k1 = 0.49039264F, k2 = 0.46193977F, k3 = 0.41573481F, k4 = 0.35355339F,
                       k5 = 0.27778512F, k6 = 0.19134172F, k7 = 0.09754516F;

}  // namespace cosines

// The orthonormal DCT-II. Even frequencies are symmetric about the middle, so they need only the
// sums of opposite values, and odd ones only the differences.
template <int kStep, typename Value>
FILTERSCOPE_INLINE void dct(Eight<kStep, Value> v) {
  using namespace cosines;
  const Value s0 = v[0] + v[7], s1 = v[1] + v[6], s2 = v[2] + v[5], s3 = v[3] + v[4];
  const Value d0 = v[0] - v[7], d1 = v[1] - v[6], d2 = v[2] - v[5], d3 = v[3] - v[4];
  const Value outer = s0 + s3, inner = s1 + s2, e0 = s0 - s3, e1 = s1 - s2;
  v[0] = k4 * (outer + inner);
  v[4] = k4 * (outer - inner);
  v[2] = k2 * e0 + k6 * e1;
  v[6] = k6 * e0 - k2 * e1;
  v[1] = k1 * d0 + k3 * d1 + k5 * d2 + k7 * d3;
  v[3] = k3 * d0 - k7 * d1 - k1 * d2 - k5 * d3;
  v[5] = k5 * d0 - k1 * d1 + k7 * d2 + k3 * d3;
  v[7] = k7 * d0 - k5 * d1 + k3 * d2 - k1 * d3;
}

template <int kStep, typename Value>
FILTERSCOPE_INLINE void inverse_dct(Eight<kStep, Value> v) {
  using namespace cosines;
  const Value outer = k4 * (v[0] + v[4]), inner = k4 * (v[0] - v[4]);
  const Value e0 = k2 * v[2] + k6 * v[6], e1 = k6 * v[2] - k2 * v[6];
  const Value s0 = outer + e0, s1 = inner + e1, s2 = inner - e1, s3 = outer - e0;
  const Value d0 = k1 * v[1] + k3 * v[3] + k5 * v[5] + k7 * v[7];
  const Value d1 = k3 * v[1] - k7 * v[3] - k1 * v[5] - k5 * v[7];
  const Value d2 = k5 * v[1] - k1 * v[3] + k7 * v[5] + k3 * v[7];
  const Value d3 = k7 * v[1] - k5 * v[3] + k3 * v[5] - k1 * v[7];
  v[0] = s0 + d0, v[1] = s1 + d1, v[2] = s2 + d2, v[3] = s3 + d3;
  v[7] = s0 - d0, v[6] = s1 - d1, v[5] = s2 - d2, v[4] = s3 - d3;
}

template <typename Value>
FILTERSCOPE_INLINE void sum_and_difference(Value& a, Value& b) {
  const Value sum = a + b;
  b = a - b;
  a = sum;
}

// The Haar transform, as plain sums and differences. Result i has haar_terms(i) terms, so that many
// times the noise's variance.
template <int kStep, typename Value>
FILTERSCOPE_INLINE void haar(Eight<kStep, Value> v) {
  sum_and_difference(v[0], v[1]), sum_and_difference(v[2], v[3]);
  sum_and_difference(v[4], v[5]), sum_and_difference(v[6], v[7]);
  sum_and_difference(v[0], v[2]), sum_and_difference(v[4], v[6]);
  sum_and_difference(v[0], v[4]);
}

FILTERSCOPE_HOST_DEVICE constexpr float haar_terms(int i) {
  return i % 4 == 0 ? 8 : i % 2 == 0 ? 4 : 2;
}

// Undoes haar(), once each value has been divided by its haar_terms().
template <int kStep, typename Value>
FILTERSCOPE_INLINE void inverse_haar(Eight<kStep, Value> v) {
  sum_and_difference(v[0], v[4]);
  sum_and_difference(v[0], v[2]), sum_and_difference(v[4], v[6]);
  sum_and_difference(v[0], v[1]), sum_and_difference(v[2], v[3]);
  sum_and_difference(v[4], v[5]), sum_and_difference(v[6], v[7]);
}

}  // namespace filterscope
