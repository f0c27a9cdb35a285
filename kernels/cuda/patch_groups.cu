// A warp owns one group.
//
// In matching, a lane owns one column of the searched positions. It reads each row of the guide
// once, and compares it with every row of the reference patch, four bytes to an instruction.
//
// In filtering, a lane owns one channel of one column of all eight members: 64 values in registers.
// The transforms down the columns and across the members need no other lane, and that along the
// rows follows a transposition in shared memory. Arithmetic bounds the speed.
#include "kernels/patch_groups.hpp"

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/warp.cuh"

namespace filterscope::patch_groups {
namespace {

constexpr int kWarps = 4;  // In a block.

// Eight bytes from any address, by aligned loads.
__device__ uint2 row_of_patch(GuideView guide, int x, int y) {
  const auto* const words = reinterpret_cast<const unsigned*>(guide.row(y));
  const unsigned first = words[x / 4], middle = words[x / 4 + 1], last = words[(x + 7) / 4];
  return {__funnelshift_r(first, middle, 8 * x), __funnelshift_r(middle, last, 8 * x)};
}

__device__ unsigned least_in_warp(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2)
    value = min(value, __shfl_xor_sync(kAllLanes, value, step));
  return value;
#endif
}

__global__ void find_groups_kernel(GuideView guide, Grid grid, View<Group> groups) {
  const int lane = threadIdx.x, column = blockIdx.x * kWarps + threadIdx.y, row = blockIdx.y;
  if (column >= groups.width) return;
  const Position patch = grid.reference(column, row), start = grid.search_start(patch);

  uint2 wanted[kPatch];
#pragma unroll
  for (int y = 0; y < kPatch; ++y) wanted[y] = row_of_patch(guide, patch.x, patch.y + y);

  unsigned ranks[kSearchHeight] = {};
#pragma unroll
  for (int y = 0; y < kSearchHeight + kPatch - 1; ++y) {
    const uint2 bytes = row_of_patch(guide, start.x + lane, start.y + y);
#pragma unroll
    for (int dy = 0; dy < kSearchHeight; ++dy) {
      if (y < dy || y >= dy + kPatch) continue;
      ranks[dy] += __vsadu4(bytes.x, wanted[y - dy].x) + __vsadu4(bytes.y, wanted[y - dy].y);
    }
  }
  const int own = index_of(patch, start);
#pragma unroll
  for (int dy = 0; dy < kSearchHeight; ++dy) {
    const int index = dy * kSearchWidth + lane;
    ranks[dy] = index == own ? index : ((ranks[dy] + 1) << kIndexBits) + index;
  }

  Group group;
  unsigned first_free = 0;
#pragma unroll
  for (std::uint16_t& member : group.members) {
    // The ranks that are taken wrap round to large numbers.
    unsigned least = ~0U;
#pragma unroll
    for (const unsigned rank : ranks) least = min(least, rank - first_free);
    first_free += least_in_warp(least);
    member = first_free++ % (1 << kIndexBits);
  }
  if (lane == 0) groups(column, row) = group;
}

using Columns = float[kMembers][kPatch];  // What a lane holds.

// A row has four spare floats, so that a column lies in every bank once.
using Tiles = float[kMembers][kPatch][kWarpSize + 4];

__device__ __forceinline__ void transpose(Columns& values, Tiles& tiles) {
  const int lane = threadIdx.x;
  __syncwarp();
#pragma unroll
  for (int i = 0; i < kMembers * kPatch; ++i)
    tiles[i / kPatch][i % kPatch][lane] = values[i / kPatch][i % kPatch];
  __syncwarp();
#pragma unroll
  for (int i = 0; i < kMembers * kPatch; ++i)
    values[i / kPatch][i % kPatch] = tiles[i / kPatch][lane / 4][i % kPatch * 4 + lane % 4];
}

// The lane's value in a row of a patch. A 32-bit index takes fewer registers than an address does.
template <typename Value, typename Element>
__device__ Value* value_of_lane(View<Element> picture, Position patch, int y) {
  const auto row_length = static_cast<unsigned>(picture.pitch / sizeof(Value));
  return reinterpret_cast<Value*>(picture.data) +
         ((patch.y + y) * row_length + 4 * patch.x + threadIdx.x);
}

// Afterwards a lane has one vertical frequency, and all the horizontal ones.
__device__ __forceinline__ void transform_members(View<const Vector4> picture, const Group& group,
                                                  Position start, Columns& values, Tiles& tiles) {
#pragma unroll
  for (int i = 0; i < kMembers; ++i) {
    const Position member = group.member(i, start);
#pragma unroll
    for (int y = 0; y < kPatch; ++y)
      values[i][y] = __ldg(value_of_lane<const float>(picture, member, y));
  }
#pragma unroll
  for (int i = 0; i < kMembers; ++i) dct(every<1>(values[i]));
  transpose(values, tiles);
#pragma unroll
  for (int i = 0; i < kMembers; ++i) dct(every<1>(values[i]));
}

// Returns the group's weight.
template <Step kStep>
__device__ __forceinline__ float shrink_group(Columns& noisy, const Columns& pilot,
                                              const Sensitivities& noise) {
  const int v = threadIdx.x / 4, channel = threadIdx.x % 4;
  float variance = 0;
#pragma unroll
  for (int i = 0; i < kMembers; ++i) variance += noisy[i][0];
  const float scale = kMembers * kPatch / __shfl_sync(kAllLanes, variance, 3);

  float kept = 0;
#pragma unroll
  for (int u = 0; u < kPatch; ++u) {
    float values[kMembers], signal[kMembers];
#pragma unroll
    for (int i = 0; i < kMembers; ++i) values[i] = noisy[i][u], signal[i] = pilot[i][u];
    shrink<kStep>(values, signal, __ldg(&noise.at[v][u].r + channel) * scale, u + v == 0, kept);
#pragma unroll
    for (int i = 0; i < kMembers; ++i) noisy[i][u] = values[i];
  }
  if (channel == 3) kept = 0;
#pragma unroll
  for (int step = 1; step < kWarpSize; step *= 2) kept += __shfl_xor_sync(kAllLanes, kept, step);
  return weight_of(kept);
}

__device__ __forceinline__ void add_corrections(Columns& corrections, float weight,
                                                const Group& group, Position start, View<Sums> sums,
                                                Tiles& tiles) {
#pragma unroll
  for (int i = 0; i < kMembers; ++i) inverse_dct(every<1>(corrections[i]));
  transpose(corrections, tiles);

  // The fourth channel is clamped to 1, so that it sums the weights.
  const bool is_weight = threadIdx.x % 4 == 3;
  const float low = is_weight ? 1 : -kLargestCorrection, high = is_weight ? 1 : kLargestCorrection;
  weight *= taper(threadIdx.x / 4);
#pragma unroll
  for (int i = 0; i < kMembers; ++i) {
    inverse_dct(every<1>(corrections[i]));
    const Position member = group.member(i, start);
#pragma unroll
    for (int y = 0; y < kPatch; ++y) {
      const float added = fminf(fmaxf(corrections[i][y], low), high) * rintf(weight * taper(y));
      atomicAdd(value_of_lane<int>(sums, member, y), __float2int_rn(added));
    }
  }
}

template <Step kStep>
__global__ void __launch_bounds__(kWarps* kWarpSize, kStep == Step::wiener ? 3 : 4)
    filter_groups_kernel(Filtering job, const Sensitivities* noise) {
  __shared__ Tiles all_tiles[kWarps];
  Tiles& tiles = all_tiles[threadIdx.y];
  const int column = blockIdx.x * kWarps + threadIdx.y, row = blockIdx.y;
  if (column >= job.groups.width) return;
  const Position start = job.grid.search_start(job.grid.reference(column, row));
  const Group group = job.groups(column, row);

  Columns noisy, pilot;
  if constexpr (kStep == Step::wiener) transform_members(job.pilot, group, start, pilot, tiles);
  transform_members(job.noisy, group, start, noisy, tiles);
  const float weight = shrink_group<kStep>(noisy, kStep == Step::wiener ? pilot : noisy, *noise);
  add_corrections(noisy, weight, group, start, job.sums, tiles);
}

Launch warp_for_each(Size groups, std::string_view name, Traffic traffic) {
  return {name, dim3(ceil_div(groups.width, kWarps), groups.height), dim3(kWarpSize, kWarps),
          traffic};
}

}  // namespace

void find_groups(GuideView guide, Grid grid, View<Group> groups, CudaContext& context) {
  launch(context, find_groups_kernel,
         warp_for_each(groups.size(), "find groups", {guide.size(), 1, 0}), guide, grid, groups);
}

void filter_groups(const Filtering& job, const Sensitivities& noise, CudaContext& context) {
  const bool is_wiener = job.step == Step::wiener;
  const Traffic traffic(job.noisy.size(), sizeof(Sums) + sizeof(Vector4) * (is_wiener ? 2 : 1),
                        sizeof(Sums));
  launch(context,
         is_wiener ? filter_groups_kernel<Step::wiener> : filter_groups_kernel<Step::threshold>,
         warp_for_each(job.groups.size(), is_wiener ? "Wiener step" : "threshold step", traffic),
         job, context.upload(std::span(&noise, 1)));
}

}  // namespace filterscope::patch_groups
