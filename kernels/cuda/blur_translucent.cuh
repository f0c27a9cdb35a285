// The plain separable blur, for pictures with alpha. Dividing by a faint alpha magnifies every
// rounding, so these sums stay in floats.
//
// A thread owns one pixel and reads all of its taps through the cache; nothing is in shared memory.
// The time grows with the radius.
#pragma once

#include "kernels/cuda/blur_wide.cuh"

namespace filterscope::blur_cuda {

// The weighted mean of `sample(i)` over the taps.
template <typename Sample>
__device__ float4 filter(const WideTaps& taps, const Sample& sample) {
  float4 sum{};
#pragma unroll 4
  for (int i = -taps.radius; i <= taps.radius; ++i) {
    const float weight = __half2float(taps.weight[abs(i)]) * taps.normaliser;
    const float4 value = sample(i);
    sum = {sum.x + weight * value.x, sum.y + weight * value.y, sum.z + weight * value.z,
           sum.w + weight * value.w};
  }
  return sum;
}

template <AnyPixel Pixel>
__global__ void translucent_rows_kernel(View<const Pixel> in, View<float4> weighted,
                                        const __grid_constant__ WideTaps taps) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!in.contains(x, y)) return;
  weighted(x, y) = filter(taps, [&](int i) {
    const Pixel p = in(mirror(x + i, in.width), y);
    const unsigned alpha = p.a;
    return make_float4(alpha * p.r, alpha * p.g, alpha * p.b, alpha);
  });
}

template <AnyPixel Pixel>
__global__ void translucent_columns_kernel(View<const float4> weighted, View<Pixel> out,
                                           const __grid_constant__ WideTaps taps) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;
  const float4 sum = filter(taps, [&](int i) { return weighted(x, mirror(y + i, out.height)); });
  const float scale = sum.w > 0 ? 1 / sum.w : 0;
  out(x, y) = {to_sample<Pixel>(sum.x * scale), to_sample<Pixel>(sum.y * scale),
               to_sample<Pixel>(sum.z * scale), to_sample<Pixel>(sum.w)};
}

}  // namespace filterscope::blur_cuda
