// A warp's matrix product on the tensor cores: D (16x8) = A (16x16) B (16x8) + C, with half
// precision factors and float sums.
//
// Each lane holds a few elements of each matrix. With g = lane / 4 and t = lane % 4:
//
//   A   [0] row g, columns 2t and 2t+1        [2] row g, columns 2t+8 and 2t+9
//       [1] row g+8, columns 2t and 2t+1      [3] row g+8, columns 2t+8 and 2t+9
//   B   [0] column g, rows 2t and 2t+1        [1] column g, rows 2t+8 and 2t+9
//   D   x, y: row g, columns 2t and 2t+1      z, w: row g+8, columns 2t and 2t+1
//
// Multiplying by a banded matrix slides a window along the other factor, so one instruction does
// the work of many shuffles and additions.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

#include "kernels/cuda/warp.cuh"

namespace filterscope {

using HalfPair = std::uint32_t;  // The first is in the low 16 bits.

// Kernels that use these have blocks kWarpSize wide.
__device__ inline int lane_g() {
  return threadIdx.x / 4;
}
__device__ inline int lane_t() {
  return threadIdx.x % 4;
}

__device__ inline __half2 as_half2(HalfPair pair) {
  return reinterpret_cast<const __half2&>(pair);
}
__device__ inline HalfPair to_bits(__half2 pair) {
  return reinterpret_cast<const HalfPair&>(pair);
}

__device__ inline HalfPair to_halves(float first, float second) {
  return to_bits(__floats2half2_rn(first, second));
}
__device__ inline float2 to_floats(HalfPair pair) {
  return __half22float2(as_half2(pair));
}

// The left half of A times the top half of B.
__device__ inline float4 mma_8(HalfPair a0, HalfPair a1, HalfPair b, float4 c) {
  float4 d;
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%7,%8,%9,%10};"
      : "=f"(d.x), "=f"(d.y), "=f"(d.z), "=f"(d.w)
      : "r"(a0), "r"(a1), "r"(b), "f"(c.x), "f"(c.y), "f"(c.z), "f"(c.w));
  return d;
}

__device__ inline float4 mma_16(uint4 a, uint2 b, float4 c) {
#if __CUDA_ARCH__ >= 800
  float4 d;
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%10,%11,%12,%13};"
      : "=f"(d.x), "=f"(d.y), "=f"(d.z), "=f"(d.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "f"(c.x), "f"(c.y), "f"(c.z),
        "f"(c.w));
  return d;
#else
  return mma_8(a.z, a.w, b.y, mma_8(a.x, a.y, b.x, c));
#endif
}

}  // namespace filterscope
