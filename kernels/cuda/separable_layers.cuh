// The layers of a SeparableNetwork, in single precision and with no tensor cores. The third index
// of each grid counts the pictures of a batch, and nothing is in shared memory.
//
// Most of the work is in the separable layer. A lane owns ten rows of one column, in eight
// channels. It sums their 1x1 convolution in registers, and borrows the columns on either side from
// its neighbours for the 3x3 one, so the map between the two never reaches memory. The products
// bound its speed. In the other layers a thread owns one cell, and memory bandwidth bounds the
// speed.
#pragma once

#include "kernels/cuda/warp.cuh"
#include "kernels/separable_network.hpp"

namespace filterscope::layers {

// One feature map for each picture of a batch.
struct FeatureMaps {
  __device__ int area() const { return size.width * size.height; }
  __device__ bool contains(int x, int y) const {
    return x >= 0 && x < size.width && y >= 0 && y < size.height;
  }
  // Of this block's picture.
  __device__ float* plane(int channel) const {
    return data + blockIdx.z * step + std::size_t{1} * channel * area();
  }
  __device__ float& operator()(int channel, int x, int y) const {
    return plane(channel)[y * size.width + x];
  }

  float* data;
  std::size_t step;  // Floats from one picture's map to the next one's.
  Size size;
  int channels;
};

struct Coefficients {
  const float* weights;
  const float* biases;
};

__device__ inline float activate(float value, Activation activation) {
  if (activation == Activation::sigmoid) return 1 / (1 + expf(-value));
  return activation == Activation::relu ? fmaxf(value, 0) : value;
}

__device__ inline int2 own_cell() {
  return {static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
          static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y)};
}

__global__ void stem_kernel(FeatureMaps in, Coefficients filters, Activation activation,
                            FeatureMaps out) {
  const auto [x, y] = own_cell();
  if (!out.contains(x, y)) return;
  constexpr int kTaps = 3 * 3 * 3;
  float window[kTaps];
#pragma unroll
  for (int tap = 0; tap < kTaps; ++tap) {
    const int u = 2 * x + tap % 3 - 1, v = 2 * y + tap / 3 % 3 - 1;
    window[tap] = in.contains(u, v) ? __ldg(&in(tap / 9, u, v)) : 0;
  }
  for (int channel = 0; channel < out.channels; ++channel) {
    float sum = __ldg(filters.biases + channel);
#pragma unroll
    for (int tap = 0; tap < kTaps; ++tap)
      sum += window[tap] * __ldg(filters.weights + channel * kTaps + tap);
    out(channel, x, y) = activate(sum, activation);
  }
}

__global__ void max_pool_kernel(FeatureMaps in, FeatureMaps out) {
  const auto [x, y] = own_cell();
  if (!out.contains(x, y)) return;
#pragma unroll 8
  for (int channel = 0; channel < out.channels; ++channel) {
    const auto at = [&](int dx, int dy) { return __ldg(&in(channel, 2 * x + dx, 2 * y + dy)); };
    out(channel, x, y) = fmaxf(fmaxf(at(0, 0), at(1, 0)), fmaxf(at(0, 1), at(1, 1)));
  }
}

__global__ void add_upsampled_kernel(FeatureMaps in, FeatureMaps coarse, FeatureMaps out) {
  const auto [x, y] = own_cell();
  if (!out.contains(x, y)) return;
#pragma unroll 8
  for (int channel = 0; channel < out.channels; ++channel)
    out(channel, x, y) = __ldg(&in(channel, x, y)) + __ldg(&coarse(channel, x / 2, y / 2));
}

// What a warp of a separable layer writes. The outermost lanes and rows only complete the others.
inline constexpr Size kWarpCells{kWarpSize - 2, 8};
inline constexpr int kWarpChannels = 8;
inline constexpr int kLaneRows = kWarpCells.height + 2;
// The warps of a block own the same cells in different channels, so they share what they read.
inline constexpr int kMostWarps = 4;

// Adds the 1x1 convolution of the column `x`, from the row `top`, in the channels from `first`.
// Where one of these lies outside the map, the nearest is taken.
__device__ inline void add_pointwise(float (&sums)[kWarpChannels][kLaneRows], FeatureMaps in,
                                     const float* weights, int x, int top, int first,
                                     int channels) {
  int cells[kLaneRows];
#pragma unroll
  for (int row = 0; row < kLaneRows; ++row) {
    cells[row] = min(max(top + row, 0), in.size.height - 1) * in.size.width +
                 min(max(x, 0), in.size.width - 1);
  }
  for (int from = 0; from < in.channels; from += 4) {
    float values[4][kLaneRows];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
#pragma unroll
      for (int row = 0; row < kLaneRows; ++row)
        values[i][row] = __ldg(in.plane(from + i) + cells[row]);
    }
#pragma unroll
    for (int c = 0; c < kWarpChannels; ++c) {
      const float* const own = weights + min(first + c, channels - 1) * in.channels;
      const float4 w = __ldg(reinterpret_cast<const float4*>(own + from));
#pragma unroll
      for (int row = 0; row < kLaneRows; ++row) {
        sums[c][row] = sums[c][row] + w.x * values[0][row] + w.y * values[1][row] +
                       w.z * values[2][row] + w.w * values[3][row];
      }
    }
  }
}

// The first index of the grid counts the groups of channels, and then the columns.
__global__ __launch_bounds__(kWarpSize* kMostWarps,
                             3) void separable_kernel(FeatureMaps in, Coefficients pointwise,
                                                      Coefficients depthwise, Activation activation,
                                                      FeatureMaps out) {
  const int groups = ceil_div<int>(out.channels, kWarpChannels * blockDim.y);
  const int first = (blockIdx.x % groups * blockDim.y + threadIdx.y) * kWarpChannels;
  const int x = blockIdx.x / groups * kWarpCells.width + threadIdx.x - 1;
  const int top = blockIdx.y * kWarpCells.height - 1;

  float sums[kWarpChannels][kLaneRows] = {};
  add_pointwise(sums, in, pointwise.weights, x, top, first, out.channels);

  const bool is_inner = threadIdx.x >= 1 && threadIdx.x <= kWarpCells.width;
#pragma unroll
  for (int c = 0; c < kWarpChannels; ++c) {
    const int channel = first + c;
    if (channel >= out.channels) return;
    const float bias = __ldg(pointwise.biases + channel);
    float around[kLaneRows][3];
#pragma unroll
    for (int row = 0; row < kLaneRows; ++row) {
      const float own = in.contains(x, top + row) ? sums[c][row] + bias : 0;
      around[row][0] = __shfl_up_sync(kAllLanes, own, 1);
      around[row][1] = own;
      around[row][2] = __shfl_down_sync(kAllLanes, own, 1);
    }
#pragma unroll
    for (int row = 0; row < kWarpCells.height; ++row) {
      float sum = __ldg(depthwise.biases + channel);
#pragma unroll
      for (int tap = 0; tap < 9; ++tap)
        sum += around[row + tap / 3][tap % 3] * __ldg(depthwise.weights + channel * 9 + tap);
      const int y = top + 1 + row;
      if (is_inner && out.contains(x, y)) out(channel, x, y) = activate(sum, activation);
    }
  }
}

}  // namespace filterscope::layers
