// What the blur kernels share: a blur along a row, as a product with a banded matrix.
//
// Sixteen outputs are the sum of a few products, one for each run of sixteen inputs that they
// reach. The left factor holds the taps; each column of the right factor is one image row.
#pragma once

#include <cuda_fp16.h>

#include "filterscope/blur.hpp"
#include "kernels/cuda/mma.cuh"
#include "kernels/cuda/words.cuh"

namespace filterscope::blur_cuda {

inline constexpr int kTile = 16;

// One side of the filter in half precision, small enough to travel as a kernel's argument.
template <int kMaxRadius>
struct HalfTaps {
  static constexpr int kCapacity = round_up(kMaxRadius + 2, 8);

  HalfTaps(const BlurTaps& taps, Alpha alpha) : radius(taps.radius(alpha)) {
    double total = 0;
    for (int i = 0; i <= radius; ++i) {
      weight[i] = __float2half(taps[i] * 32768);  // As far from underflow as halves allow.
      total += (i == 0 ? 1.0 : 2.0) * __half2float(weight[i]);
    }
    normaliser = static_cast<float>(1 / total);
  }

  alignas(16) __half weight[kCapacity] = {};  // Zero beyond the radius.
  int radius;
  float normaliser;
};

// The taps in shared memory, where each lane can read a different one at no cost.
class Band {
 public:
  // All of a block's threads call this together.
  template <int kMaxRadius>
  __device__ explicit Band(const HalfTaps<kMaxRadius>& taps) : first_zero_(taps.radius + 1) {
    __shared__ uint4 shared[HalfTaps<kMaxRadius>::kCapacity / 8];
    const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * kWarpSize + threadIdx.x;
    for (int i = thread; i <= first_zero_ / 8; i += kWarpSize * blockDim.y * blockDim.z) {
      shared[i] = reinterpret_cast<const uint4*>(taps.weight)[i];
    }
    __syncthreads();
    weight_ = reinterpret_cast<const std::uint16_t*>(shared);
  }

  // The taps for two inputs, `distance` and `distance + 1` after the output.
  __device__ HalfPair pair(int distance) const { return at(distance) | at(distance + 1) << 16; }

  // The left factor for a run of inputs that starts `shift` pixels after the outputs do. Its rows
  // and columns are in an order that gives each lane four adjacent inputs, from 4t, and two
  // adjacent outputs, from 2g.
  __device__ uint4 left_factor(int shift) const {
    const int distance = shift + 4 * lane_t() - 2 * lane_g();
    return {pair(distance), pair(distance - 1), pair(distance + 2), pair(distance + 1)};
  }

 private:
  __device__ unsigned at(int distance) const { return weight_[min(abs(distance), first_zero_)]; }

  const std::uint16_t* weight_;
  int first_zero_;
};

// The bits of an integer under 1024, read as a half, are that integer times kSampleUnit. So samples
// become factors with no conversion.
inline constexpr float kSampleUnit = 0x1p-24F;

// Adding this to a small float leaves the nearest integer in its low bits.
inline constexpr float kRounder = 0x1p23F;

// An opaque RGBA8 pixel.
struct Rgb8 {
  using Word = unsigned;
  static constexpr float kSteps = 1;  // For each level.

  // One channel of two pixels.
  __device__ static HalfPair halves(unsigned first, unsigned second, int channel) {
    return __byte_perm(first & 0xFFFFFF, second, 0x3430 + 0x0101 * channel);
  }

  __device__ static unsigned pack(float r, float g, float b, float scale) {
    const unsigned red_green = __byte_perm(__float_as_uint(r * scale + kRounder),
                                           __float_as_uint(g * scale + kRounder), 0x40);
    return __byte_perm(red_green, __float_as_uint(b * scale + (kRounder + 0xFF00)), 0x5410);
  }
};

// Ten bits a channel: a pixel between the two directions, kept to an eighth of a level.
struct Rgb10 {
  using Word = unsigned;
  static constexpr float kSteps = 4;

  __device__ static HalfPair halves(unsigned first, unsigned second, int channel) {
    return __byte_perm(first >> 10 * channel, second >> 10 * channel, 0x5410) & 0x03FF03FF;
  }

  __device__ static unsigned pack(float r, float g, float b, float scale) {
    const auto field = [&](float value) { return __float_as_uint(value * scale + kRounder); };
    return (field(r) & 0x3FF) + (field(g) << 10) + (field(b) << 20);
  }
};

// An opaque deep pixel.
struct Rgb16 {
  using Word = uint2;
  static constexpr float kSteps = Rgba16::kLevel;

  __device__ static uint2 pack(float r, float g, float b, float scale) {
    const auto field = [&](float value) { return __float_as_uint(value * scale + kRounder); };
    return {__byte_perm(field(r), field(g), 0x5410), field(b) | 0xFFFF0000};
  }
};

// A half has 11 significant bits, so a 16-bit value is split into a high and a low part, with one
// matrix product for each.
template <typename Factor>
struct Split {
  Factor high, low;
};

using filterscope::mma_16;
__device__ inline float4 mma_16(uint4 a, Split<uint2> b, float4 c) {
  return mma_16(a, b.high, mma_16(a, b.low, c));
}
__device__ inline float4 mma_16(Split<uint4> a, uint2 b, float4 c) {
  return mma_16(a.high, b, mma_16(a.low, b, c));
}

// The right factor for one channel of a lane's four pixels.
template <typename Format>
__device__ uint2 right_factor(uint4 pixels, int channel) {
  return {Format::halves(pixels.x, pixels.y, channel), Format::halves(pixels.z, pixels.w, channel)};
}

template <std::same_as<Rgb16> Format>
__device__ Split<uint2> right_factor(FourDeep pixels, int channel) {
  const uint2 samples{channel_pair(pixels.x, pixels.y, channel),
                      channel_pair(pixels.z, pixels.w, channel)};
  const auto high_bytes = [](unsigned pair) {
    return to_bits(as_half2(__byte_perm(pair, 0, 0x4341)) * __float2half2_rn(256));
  };
  return {{high_bytes(samples.x), high_bytes(samples.y)},
          {samples.x & 0x00FF00FF, samples.y & 0x00FF00FF}};
}

// Two products side by side, as the left factor of a further one.
template <typename Format>
__device__ auto left_factor(float4 first, float4 second) {
  const uint4 high{to_halves(first.x, first.y), to_halves(first.z, first.w),
                   to_halves(second.x, second.y), to_halves(second.z, second.w)};
  if constexpr (std::same_as<Format, Rgb16>) {
    const auto rest = [](float a, float b, HalfPair rounded) {
      return to_halves(a - to_floats(rounded).x, b - to_floats(rounded).y);
    };
    return Split<uint4>{high,
                        {rest(first.x, first.y, high.x), rest(first.z, first.w, high.y),
                         rest(second.x, second.y, high.z), rest(second.z, second.w, high.w)}};
  } else {
    return high;
  }
}

// A lane's four pixels of a product, from their three channels.
template <typename Format>
__device__ Four<typename Format::Word> pack(const float4 (&sums)[3], float scale) {
  const auto& [r, g, b] = sums;
  return {Format::pack(r.x, g.x, b.x, scale), Format::pack(r.y, g.y, b.y, scale),
          Format::pack(r.z, g.z, b.z, scale), Format::pack(r.w, g.w, b.w, scale)};
}

}  // namespace filterscope::blur_cuda
