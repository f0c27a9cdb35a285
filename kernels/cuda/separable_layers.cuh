// The layers of a SeparableNetwork, in single precision and with no tensor cores. The third index
// of each grid counts the pictures of a batch, and nothing is in shared memory.
//
// Most of the work is in the separable layer. A lane owns ten rows of one column, in eight
// channels. It sums their 1x1 convolution in registers, and borrows the columns on either side from
// its neighbours for the 3x3 one, so the map between the two never reaches memory. The products
// bound its speed. In the other layers a thread owns one cell, and its reads bound the speed.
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
  __device__ float* plane(int channel) const { return data + blockIdx.z * step + channel * area(); }
  __device__ float& operator()(int channel, int x, int y) const {
    return plane(channel)[y * size.width + x];
  }

  float* data;
  std::size_t step;  // Floats from one picture's map to the next one's.
  Size size;
  int channels;
};

// What a thread reads at once from a row of a convolution's table.
struct alignas(16) ChannelGroup {
  float channel[kChannelGroup];
};

struct Coefficients {
  __device__ ChannelGroup biases(int group) const { return rows[group]; }
  __device__ ChannelGroup weights(int tap, int group) const {
    return rows[(1 + tap) * groups + group];
  }

  const ChannelGroup* rows;
  int groups;
};

template <Activation kActivation>
__device__ float activate(float value) {
  if constexpr (kActivation == Activation::sigmoid) return 1 / (1 + expf(-value));
  return kActivation == Activation::relu ? fmaxf(value, 0) : value;
}

// The threads of a grid count the cells row by row, and then the planes.
struct Place {
  __device__ explicit Place(Size size) {
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x, row = index / size.width;
    x = index % size.width, y = row % size.height, plane = row / size.height;
  }

  int x, y, plane;
};

// A thread owns one cell, in all channels.
__global__ void stem_kernel(FeatureMaps in, Coefficients filters, FeatureMaps out) {
  const auto [x, y, plane] = Place(out.size);
  if (plane > 0) return;
  constexpr int kTaps = 3 * 3 * 3;
  float window[kTaps];
  const float* const centre = &in(0, 2 * x, 2 * y);
#pragma unroll
  for (int tap = 0; tap < kTaps; ++tap) {
    const int dx = tap % 3 - 1, dy = tap / 3 % 3 - 1;
    const bool is_inside = 2 * x + dx >= 0 && 2 * y + dy >= 0;
    window[tap] = is_inside ? __ldg(centre + (tap / 9 * in.area() + dy * in.size.width) + dx) : 0;
  }
  for (int group = 0; group < filters.groups; ++group) {
    ChannelGroup sums = filters.biases(group);
#pragma unroll
    for (int tap = 0; tap < kTaps; ++tap) {
      const ChannelGroup weights = filters.weights(tap, group);
#pragma unroll
      for (int c = 0; c < kChannelGroup; ++c) sums.channel[c] += window[tap] * weights.channel[c];
    }
#pragma unroll
    for (int c = 0; c < kChannelGroup; ++c) {
      const int channel = group * kChannelGroup + c;
      if (channel < out.channels) out(channel, x, y) = activate<Activation::relu>(sums.channel[c]);
    }
  }
}

__global__ void max_pool_kernel(FeatureMaps in, FeatureMaps out) {
  const Place own(out.size);
  if (own.plane >= out.channels) return;
  const auto at = [&](int dx, int dy) {
    return __ldg(&in(own.plane, 2 * own.x + dx, 2 * own.y + dy));
  };
  out(own.plane, own.x, own.y) = fmaxf(fmaxf(at(0, 0), at(1, 0)), fmaxf(at(0, 1), at(1, 1)));
}

__global__ void add_upsampled_kernel(FeatureMaps in, FeatureMaps coarse, FeatureMaps out) {
  const auto [x, y, channel] = Place(out.size);
  if (channel >= out.channels) return;
  out(channel, x, y) = __ldg(&in(channel, x, y)) + __ldg(&coarse(channel, x / 2, y / 2));
}

// What a warp of a separable layer writes. The outermost lanes and rows only complete the others.
inline constexpr Size kWarpCells{kWarpSize - 2, 8};
inline constexpr int kLaneRows = kWarpCells.height + 2;
// The warps of a block own the same cells in different channels, so they share what they read.
inline constexpr int kMostWarps = 4;

using LaneValues = ChannelGroup[kLaneRows];

// The 1x1 convolution of the column `x`, from the row `top`. It is 0 outside the map.
__device__ inline void convolve_pointwise(FeatureMaps in, Coefficients filters, int x, int top,
                                          int group, LaneValues& sums) {
  const float* cells[kLaneRows];
#pragma unroll
  for (int row = 0; row < kLaneRows; ++row) {
    cells[row] =
        &in(0, min(max(x, 0), in.size.width - 1), min(max(top + row, 0), in.size.height - 1));
    sums[row] = filters.biases(group);
  }
#pragma unroll 4
  for (int source = 0; source < in.channels; ++source) {
    const ChannelGroup weights = filters.weights(source, group);
#pragma unroll
    for (int row = 0; row < kLaneRows; ++row) {
      const float value = __ldg(cells[row]);
      cells[row] += in.area();
#pragma unroll
      for (int c = 0; c < kChannelGroup; ++c) sums[row].channel[c] += value * weights.channel[c];
    }
  }
#pragma unroll
  for (int row = 0; row < kLaneRows; ++row) {
    if (!in.contains(x, top + row)) sums[row] = {};
  }
}

// The first index of the grid counts the groups of channels, and then the columns.
template <Activation kActivation>
__global__ __launch_bounds__(kWarpSize* kMostWarps,
                             3) void separable_kernel(FeatureMaps in, Coefficients pointwise,
                                                      Coefficients depthwise, FeatureMaps out) {
  const int blocks_deep = ceil_div<int>(pointwise.groups, blockDim.y);
  const int group = blockIdx.x % blocks_deep * blockDim.y + threadIdx.y;
  if (group >= pointwise.groups) return;
  const int x = blockIdx.x / blocks_deep * kWarpCells.width + threadIdx.x - 1;
  const int top = blockIdx.y * kWarpCells.height;
  LaneValues between;
  convolve_pointwise(in, pointwise, x, top - 1, group, between);

  const bool is_inner = threadIdx.x >= 1 && threadIdx.x <= kWarpCells.width;
  const int own_rows = is_inner && x < out.size.width ? out.size.height - top : 0;
#pragma unroll
  for (int c = 0; c < kChannelGroup; ++c) {
    const int channel = group * kChannelGroup + c;
    if (channel >= out.channels) return;
    float around[kLaneRows][3], taps[9];
#pragma unroll
    for (int row = 0; row < kLaneRows; ++row) {
      around[row][1] = between[row].channel[c];
      around[row][0] = __shfl_up_sync(kAllLanes, around[row][1], 1);
      around[row][2] = __shfl_down_sync(kAllLanes, around[row][1], 1);
    }
#pragma unroll
    for (int tap = 0; tap < 9; ++tap) taps[tap] = depthwise.weights(tap, group).channel[c];
    const float bias = depthwise.biases(group).channel[c];
    float* const cell = &out(channel, x, top);
#pragma unroll
    for (int row = 0; row < kWarpCells.height; ++row) {
      float sum = bias;
#pragma unroll
      for (int tap = 0; tap < 9; ++tap) sum += around[row + tap / 3][tap % 3] * taps[tap];
      if (row < own_rows) cell[row * out.size.width] = activate<kActivation>(sum);
    }
  }
}

}  // namespace filterscope::layers
