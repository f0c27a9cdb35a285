// A narrow blur: both directions in one launch, with nothing but registers in between.
//
// A warp walks down a strip 16 pixels wide, 16 rows at a time. It blurs those rows with matrix
// products, and the result already has the layout of a left factor, so products with the band on
// the right blur the columns. The last few tiles stay in registers; shared memory holds only the
// taps. Each pixel is read from memory and written about once, and bandwidth bounds the speed.
#pragma once

#include "kernels/cuda/blur_band.cuh"

namespace filterscope::blur_cuda {

inline constexpr int kNarrowWarps = 4;  // Side by side.

// The most blocks on a multiprocessor that leave a thread all the registers that it needs.
template <typename Format>
constexpr int narrow_blocks(int reach) {
  if (std::same_as<Format, Rgb16>) return reach <= 8 ? 3 : 2;
  return reach <= 8 ? 6 : reach <= 16 ? 4 : reach <= 32 ? 3 : 2;
}

// An image with sides this long is never read more than one reflection away.
inline constexpr int kNarrowLeastSide = 64;
__device__ inline int mirror_once(int i, int size) {
  return min(abs(i), 2 * (size - 1) - abs(i));
}

// kReach is a multiple of 8, and at least the radius.
template <typename Format, int kReach, typename Word = typename Format::Word>
__global__
__launch_bounds__(kNarrowWarps* kWarpSize, narrow_blocks<Format>(kReach)) void narrow_blur_kernel(
    View<const Word> in, View<Word> out, int strip_height,
    const __grid_constant__ HalfTaps<kReach> taps) {
  constexpr int kRuns = 1 + 2 * kReach / kTile;  // Tiles of input that reach one of output.
  const Band band(taps);
  const int left = (blockIdx.x * kNarrowWarps + threadIdx.y) * kTile;
  const int top = blockIdx.y * strip_height;
  const int bottom = min(top + strip_height, out.height);
  if (left >= out.width) return;

  Four<Word> pixels[2][kRuns];  // Rows g and g + 8 of the next tile.
  const bool inside = left >= kReach && left + kTile + kReach <= in.width;
  const auto load = [&](int y) {
    int x = left - kReach + 4 * lane_t();
    asm volatile("" : "+r"(x));  // Or the compiler keeps every mirrored column in a register.
    const auto each_run = [&](const auto& four_from) {
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        const Word* const row = in.row(mirror_once(y + 8 * half + lane_g(), in.height));
#pragma unroll
        for (int run = 0; run < kRuns; ++run) pixels[half][run] = four_from(row, x + kTile * run);
      }
    };
    if (inside) {
      each_run([](const Word* row, int at) { return load_four(row + at); });
    } else {
      each_run([&](const Word* row, int at) { return load_four(row, at, in.width, mirror_once); });
    }
  };

  uint4 across[kRuns];
  HalfPair down[2 * kRuns + 1];
#pragma unroll
  for (int run = 0; run < kRuns; ++run) across[run] = band.left_factor(kTile * run - kReach);
#pragma unroll
  for (int i = 0; i <= 2 * kRuns; ++i) {
    down[i] = band.pair(8 * (i - 1) - kReach + 2 * lane_t() - lane_g());
  }
  const float scale = taps.normaliser * taps.normaliser / kSampleUnit;

  // The latest tiles with their rows blurred, by channel.
  decltype(left_factor<Format>({}, {})) recent[kRuns][3] = {};
  load(top - kReach);
  for (int y = top - 2 * kReach; y < bottom; y += kTile) {
#pragma unroll
    for (int channel = 0; channel < 3; ++channel) {
      float4 sums[2] = {};
#pragma unroll
      for (int run = 0; run < kRuns; ++run) {
        if (run > 0) recent[run - 1][channel] = recent[run][channel];
#pragma unroll
        for (int half = 0; half < 2; ++half) {
          sums[half] =
              mma_16(across[run], right_factor<Format>(pixels[half][run], channel), sums[half]);
        }
      }
      recent[kRuns - 1][channel] = left_factor<Format>(sums[0], sums[1]);
    }
    if (y + kTile < bottom) load(y + kTile + kReach);  // It arrives while the columns are blurred.
    if (y < top) continue;

#pragma unroll
    for (int half = 0; half < 2; ++half) {
      float4 sums[3] = {};
#pragma unroll
      for (int run = 0; run < kRuns; ++run) {
        const uint2 factor{down[2 * run + 1 - half], down[2 * run + 2 - half]};
#pragma unroll
        for (int c = 0; c < 3; ++c) sums[c] = mma_16(recent[run][c], factor, sums[c]);
      }
      const Four<Word> result = pack<Format>(sums, scale);
      const int x = left + 2 * lane_g();
      const int row = y + 8 * half + 2 * lane_t();
      if (row < bottom) store_two(&out(x, row), result.x, result.z);
      if (row + 1 < bottom) store_two(&out(x, row + 1), result.y, result.w);
    }
  }
}

}  // namespace filterscope::blur_cuda
