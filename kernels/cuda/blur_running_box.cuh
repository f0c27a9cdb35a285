// A box blur whose cost hardly depends on the radius.
//
// A block walks down a strip, and each thread keeps the sums of four columns over the box's height:
// one row enters and one leaves at each step. A scan across the block puts running totals of those
// sums into shared memory, and the difference of two totals is the sum over a whole box. So that a
// strip need not add up a box's height of rows before it starts, a first kernel sums groups of
// rows. All sums are whole numbers, and exact. Memory traffic bounds the speed.
#pragma once

#include <cub/block/block_scan.cuh>

#include "kernels/cuda/blur_band.cuh"

namespace filterscope::blur_cuda {

inline constexpr int kBoxThreads = 256;
template <AnyPixel Pixel>
inline constexpr int kBoxBlocks = kIsDeep<Pixel> ? 3 : 4;  // On each multiprocessor.
inline constexpr int kBoxColumns = 4 * kBoxThreads;
inline constexpr int kGroupRows = 16;  // Also the height of a strip.

// The columns on each side of a block that only complete the boxes of the others.
constexpr int box_margin(int radius) {
  return round_up(radius + 1, 4);
}

// Sums of four columns.
template <AnyPixel Pixel>
struct ColumnSums;

// In 16 bits a channel: the tallest box has 257 rows, and 257 x 255 just fits.
template <>
struct alignas(16) ColumnSums<Rgba> {
  unsigned red_blue[4];
  unsigned greens[2];

  __device__ static ColumnSums of_row(View<const unsigned> in, int x, int y) {
    const uint4 p = load_four(in.row(mirror(y, in.height)), x, in.width, mirror);
    constexpr unsigned kLowBytes = 0x00FF00FF;
    return {{p.x & kLowBytes, p.y & kLowBytes, p.z & kLowBytes, p.w & kLowBytes},
            {__byte_perm(p.x, p.y, 0x0501) & kLowBytes, __byte_perm(p.z, p.w, 0x0501) & kLowBytes}};
  }

  __device__ void add(const ColumnSums& other, int times = 1) {
    for (int i = 0; i < 4; ++i) red_blue[i] += times * other.red_blue[i];
    for (int i = 0; i < 2; ++i) greens[i] += times * other.greens[i];
  }

  __device__ uint3 column(int i, int /*side*/) const {
    return {red_blue[i] & 0xFFFF, greens[i / 2] >> 16 * (i % 2) & 0xFFFF, red_blue[i] >> 16};
  }

  // Takes the sum over a box to its mean.
  __device__ static auto divider(int side) {
    return [half = side * side / 2, reciprocal = 0xFFFFFFFFU / (side * side)](unsigned sum) {
      return static_cast<std::uint8_t>(__umulhi(sum + half, reciprocal));
    };
  }
};

template <>
struct alignas(16) ColumnSums<Rgba16> {
  uint3 columns[4];

  __device__ static ColumnSums of_row(View<const uint2> in, int x, int y) {
    const FourDeep p = load_four(in.row(mirror(y, in.height)), x, in.width, mirror);
    const auto colour = [](uint2 word) {
      return uint3{word.x & 0xFFFF, word.x >> 16, word.y & 0xFFFF};
    };
    return {{colour(p.x), colour(p.y), colour(p.z), colour(p.w)}};
  }

  __device__ void add(const ColumnSums& other, int times = 1) {
    for (int i = 0; i < 4; ++i) {
      columns[i].x += times * other.columns[i].x;
      columns[i].y += times * other.columns[i].y;
      columns[i].z += times * other.columns[i].z;
    }
  }

  // The sum over the largest box is just past 32 bits, so it loses its lowest.
  __device__ static int lost_bits(int side) { return side > 256 ? 1 : 0; }

  __device__ uint3 column(int i, int side) const {
    const int lost = lost_bits(side);
    return {columns[i].x >> lost, columns[i].y >> lost, columns[i].z >> lost};
  }

  __device__ static auto divider(int side) {
    return [scale = static_cast<float>(1 << lost_bits(side)) / (side * side)](unsigned sum) {
      return static_cast<std::uint16_t>(__float_as_uint(sum * scale + kRounder));
    };
  }
};

// The groups start at the top left of what the first block reads, outside the image.
template <AnyPixel Pixel, typename Sums = ColumnSums<Pixel>>
__global__ void row_groups_kernel(View<const Word<Pixel>> in, View<Sums> groups, int radius) {
  const int quad = blockIdx.x * blockDim.x + threadIdx.x;
  if (quad >= groups.width) return;
  const int top = blockIdx.y * kGroupRows - radius;
  Sums sums{};
#pragma unroll
  for (int row = 0; row < kGroupRows; ++row) {
    sums.add(Sums::of_row(in, 4 * quad - box_margin(radius), top + row));
  }
  groups(quad, blockIdx.y) = sums;
}

template <AnyPixel Pixel, typename Sums = ColumnSums<Pixel>>
__global__ __launch_bounds__(kBoxThreads, kBoxBlocks<Pixel>) void running_box_kernel(
    View<const Word<Pixel>> in, View<const Sums> groups, View<Pixel> out, int radius) {
  using Scan = cub::BlockScan<uint3, kBoxThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage scan_storage;
  __shared__ uint4 totals[3][kBoxThreads];

  const int margin = box_margin(radius);
  const int left = blockIdx.x * (kBoxColumns - 2 * margin);
  const int width = min(kBoxColumns - 2 * margin, out.width - left);
  const int quad = min(left / 4 + threadIdx.x, groups.width - 1);
  const int x = 4 * quad - margin;
  const int first_group = blockIdx.y;
  const int top = first_group * kGroupRows;
  const int bottom = min(top + kGroupRows, out.height);

  const int side = 2 * radius + 1;
  Sums sums{};
  for (int i = 0; i < side / kGroupRows; ++i) sums.add(groups(quad, first_group + i));
  for (int i = 0; i < side % kGroupRows; ++i) sums.add(Sums::of_row(in, x, top + radius - i));

  const auto divide = Sums::divider(side);
  for (int y = top; y < bottom; ++y) {
    const Sums entering = Sums::of_row(in, x, y + radius + 1);
    const Sums leaving = Sums::of_row(in, x, y - radius);

    uint3 four[4] = {sums.column(0, side), sums.column(1, side), sums.column(2, side),
                     sums.column(3, side)};
    Scan(scan_storage).InclusiveScan(four, four, [](uint3 a, uint3 b) {
      return uint3{a.x + b.x, a.y + b.y, a.z + b.z};
    });
    totals[0][threadIdx.x] = {four[0].x, four[1].x, four[2].x, four[3].x};
    totals[1][threadIdx.x] = {four[0].y, four[1].y, four[2].y, four[3].y};
    totals[2][threadIdx.x] = {four[0].z, four[1].z, four[2].z, four[3].z};
    __syncthreads();

    Pixel* const row = &out(left, y);
#pragma unroll
    for (int turn = 0; turn < 4; ++turn) {
      const int i = turn * kBoxThreads + threadIdx.x;
      const auto mean = [&](int channel) {
        const unsigned* const at = &totals[channel]->x + margin + i;
        return divide(at[radius] - at[-radius - 1]);
      };
      if (i < width) row[i] = {mean(0), mean(1), mean(2), Pixel::kMax};
    }
    sums.add(entering);
    sums.add(leaving, -1);
    __syncthreads();
  }
}

}  // namespace filterscope::blur_cuda
