// A blur of any radius: one kernel blurs rows and writes them as columns, and it runs twice.
//
// A warp owns 16 rows by kWideTiles tiles of output, as sums in registers. It walks along the
// input that reaches them, and each run of 16 pixels that it loads serves all of those tiles.
// Shared memory holds only the taps. Bandwidth bounds the speed up to a radius of about a hundred,
// and the tensor cores beyond.
#pragma once

#include "kernels/cuda/blur_band.cuh"

namespace filterscope::blur_cuda {

inline constexpr int kWideTiles = 3;
inline constexpr int kWideWarpsAcross = 1;
inline constexpr int kWideWarpsDown = 4;
template <typename Format>
inline constexpr int kWideLeastBlocks = std::same_as<Format, Rgb16> ? 3 : 4;

using WideTaps = HalfTaps<BlurTaps::kMaxRadius>;

template <typename From, typename To, typename Word = typename From::Word>
__global__ __launch_bounds__(
    kWideWarpsAcross* kWideWarpsDown* kWarpSize,
    kWideLeastBlocks<From>) void wide_blur_kernel(View<const Word> in, View<Word> transposed,
                                                  const __grid_constant__ WideTaps taps) {
  const Band band(taps);
  const int left = (blockIdx.x * kWideWarpsAcross + threadIdx.y) * kWideTiles * kTile;
  const int top = (blockIdx.y * kWideWarpsDown + threadIdx.z) * kTile;
  if (!in.contains(left, top)) return;

  // In this order of rows, a lane ends with four adjacent ones, which it stores together.
  const int y = top + 4 * (lane_g() / 2) + lane_g() % 2;
  const Word* const rows[2] = {in.row(min(y, in.height - 1)), in.row(min(y + 2, in.height - 1))};
  const int x = left + 4 * lane_t();
  const int reach = round_up(taps.radius, 8);
  const int end = kWideTiles * kTile + reach;

  float4 sums[kWideTiles][2][3] = {};
  uint4 factors[kWideTiles] = {};  // Each tile takes over the one that the tile before it had.
  Four<Word> next[2];
  const auto load = [&](int shift) {
    for (int half = 0; half < 2; ++half)
      next[half] = load_four(rows[half], x + shift, in.width, mirror);
  };
  load(-reach);
  for (int shift = -reach; shift < end; shift += kTile) {
    decltype(right_factor<From>(next[0], 0)) samples[2][3];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
#pragma unroll
      for (int c = 0; c < 3; ++c) samples[half][c] = right_factor<From>(next[half], c);
    }
    if (shift + kTile < end) load(shift + kTile);
#pragma unroll
    for (int tile = kWideTiles - 1; tile >= 0; --tile) {
      factors[tile] = tile > 0 ? factors[tile - 1] : band.left_factor(shift);
#pragma unroll
      for (int half = 0; half < 2; ++half) {
#pragma unroll
        for (int c = 0; c < 3; ++c) {
          sums[tile][half][c] = mma_16(factors[tile], samples[half][c], sums[tile][half][c]);
        }
      }
    }
  }

  const float scale = taps.normaliser / kSampleUnit * (To::kSteps / From::kSteps);
#pragma unroll
  for (int tile = 0; tile < kWideTiles; ++tile) {
    const Four<Word> upper = pack<To>(sums[tile][0], scale);
    const Four<Word> lower = pack<To>(sums[tile][1], scale);
    const auto store = [&](int column, Four<Word> four) {
      if (column < in.width)
        reinterpret_cast<Four<Word>&>(transposed(top + 4 * lane_t(), column)) = four;
    };
    const int column = left + kTile * tile + 2 * lane_g();
    store(column, {upper.x, upper.y, lower.x, lower.y});
    store(column + 1, {upper.z, upper.w, lower.z, lower.w});
  }
}

}  // namespace filterscope::blur_cuda
