// The blur for a GPU with no tensor cores.
//
// A thread owns a run of outputs along the filter's direction. It takes four inputs at a time, and
// adds them to every output that they reach. A narrow blur is one launch: a block walks down a
// strip, with each thread's column in its registers and the filtered columns in shared memory. A
// wide one is two, each of which filters the columns and writes them as rows. The products bound
// the speed.
#pragma once

#include "kernels/cuda/blur_runs.cuh"

namespace filterscope::blur_cuda {

inline constexpr int kScalarWarps = 4;

template <typename Run, typename Inputs>
__device__ __forceinline__ Run sum_run(const uint4* table, int radius, const Inputs& inputs_of) {
  Run run;
#pragma unroll 4
  for (int group = 0; group < input_groups(radius, Run::kRun); ++group) {
    unsigned taps[Run::kRun + 4];
#pragma unroll
    for (int i = 0; i <= Run::kRun; i += 4) {
      const uint4 four = table[group + i / 4];
      taps[i] = four.x, taps[i + 1] = four.y, taps[i + 2] = four.z, taps[i + 3] = four.w;
    }
    run.add(Run::group_of(inputs_of(group)), taps, {});
  }
  return run;
}

template <typename Run, typename PixelWord>
__device__ __forceinline__ Run sum_column(View<const PixelWord> in, int x, int top,
                                          const uint4* table, int radius) {
  const int first = top - radius;
  if (first >= 0 && first + 4 * input_groups(radius, Run::kRun) <= in.height) {
    const PixelWord* const start = &in(x, first);
    const auto step = static_cast<unsigned>(in.pitch / sizeof(PixelWord));
    return sum_run<Run>(table, radius, [&](int group) {
      const auto at = [&](int i) { return __ldg(start + (4 * group + i) * step); };
      return Four<PixelWord>{at(0), at(1), at(2), at(3)};
    });
  }
  return sum_run<Run>(table, radius, [&](int group) {
    const auto at = [&](int i) { return __ldg(&in(x, mirror(first + 4 * group + i, in.height))); };
    return Four<PixelWord>{at(0), at(1), at(2), at(3)};
  });
}

// A run that passes the end of its row goes into the padding.
template <typename Run, typename PixelWord>
__device__ __forceinline__ void store_run(const Run& run, float normaliser, PixelWord* out) {
#pragma unroll
  for (int o = 0; o < Run::kRun; o += 4) {
    reinterpret_cast<Four<PixelWord>&>(out[o]) = {
        run.result(o, normaliser), run.result(o + 1, normaliser), run.result(o + 2, normaliser),
        run.result(o + 3, normaliser)};
  }
}

template <typename Run>
__global__ void __launch_bounds__(kScalarWarps* kWarpSize)
    scalar_wide_kernel(View<const typename Run::From::Word> in,
                       View<typename Run::To::Word> transposed, const uint4* __restrict__ table,
                       int radius, float normaliser) {
  const int x = blockIdx.x * kWarpSize + threadIdx.x;
  const int top = (blockIdx.y * kScalarWarps + threadIdx.y) * Run::kRun;
  if (!in.contains(x, top)) return;
  store_run(sum_column<Run>(in, x, top, table, radius), normaliser, &transposed(top, x));
}

inline constexpr int kStripColumns = 256;  // Also the threads of a block.

// As a kernel's argument it is in constant memory, from which a product can take a factor directly.
template <typename Run, int kReach>
struct NarrowTable {
  explicit NarrowTable(const BlurTaps& taps) {
    const TapTable table = Run::table(taps, kReach);
    std::ranges::copy(table.words, words);
    normaliser = table.normaliser;
  }

  unsigned words[4 * input_groups(kReach, Run::kRun) + Run::kRun];
  float normaliser;
};

// The outputs of a strip. Its other columns only complete their sums.
constexpr int strip_width(int reach, int run) {
  return (kStripColumns - 2 * reach) / run * run;
}

template <typename Run, int kReach, typename GroupAt>
__device__ __forceinline__ Run sum_window(const unsigned* taps, const GroupAt& group_at) {
  Run run;
#pragma unroll
  for (int group = 0; group < input_groups(kReach, Run::kRun); ++group)
    run.add(group_at(group), taps + 4 * group, {4 * group, 2 * kReach + 1});
  return run;
}

// `kCount` groups of a column, from the row `first` on.
template <int kCount, typename PixelWord>
__device__ __forceinline__ void load_groups(View<const PixelWord> in, int x, int first,
                                            Four<PixelWord>* groups) {
  const auto load = [&](const auto& at) {
#pragma unroll
    for (int i = 0; i < kCount; ++i)
      groups[i] = {at(4 * i), at(4 * i + 1), at(4 * i + 2), at(4 * i + 3)};
  };
  if (first >= 0 && first + 4 * kCount <= in.height) {
    const PixelWord* const start = &in(x, first);
    const auto step = static_cast<unsigned>(in.pitch / sizeof(PixelWord));
    load([&](int row) { return __ldg(start + row * step); });
  } else {
    load([&](int row) { return __ldg(&in(x, mirror(first + row, in.height))); });
  }
}

// A block filters `height` rows, a multiple of the run.
template <typename Down, typename Along, int kReach>
__global__ void __launch_bounds__(kStripColumns, 2)
    scalar_narrow_kernel(View<const typename Down::From::Word> in,
                         View<typename Along::To::Word> out, int height,
                         const __grid_constant__ NarrowTable<Down, kReach> down,
                         const __grid_constant__ NarrowTable<Along, kReach> along) {
  static_assert(Down::kRun == Along::kRun);
  using PixelWord = typename Down::From::Word;
  constexpr int kRun = Down::kRun, kWidth = strip_width(kReach, kRun);
  constexpr int kGroups = input_groups(kReach, kRun), kNew = kRun / 4, kKept = kGroups - kNew;
  // With four spare words in a row, eight rows that are used at once lie in different banks.
  __shared__ Four<PixelWord> strip[kRun][kStripColumns / 4 + 1];
  __shared__ Four<PixelWord> results[kRun][kWidth / 4 + 1];
  const int left = blockIdx.x * kWidth, start = blockIdx.y * height;
  const int end = min(start + height, out.height);
  const int x = mirror(left - kReach + static_cast<int>(threadIdx.x), in.width);

  typename Down::Group window[kGroups];
  Four<PixelWord> next[kNew];
#pragma unroll
  for (int first = 0; first < kKept; first += kNew) {
    load_groups<kNew>(in, x, start - kReach + 4 * first, next);
#pragma unroll
    for (int i = 0; i < kNew && first + i < kKept; ++i)
      window[kNew + first + i] = Down::group_of(next[i]);
  }
  load_groups<kNew>(in, x, start - kReach + 4 * kKept, next);

  for (int top = start; top < end; top += kRun) {
#pragma unroll
    for (int i = 0; i < kGroups; ++i)
      window[i] = i < kKept ? window[i + kNew] : Down::group_of(next[i - kKept]);
    // These arrive while this step's rows are summed.
    if (top + kRun < end) load_groups<kNew>(in, x, top - kReach + 4 * kGroups, next);
    const Down column = sum_window<Down, kReach>(down.words, [&](int i) { return window[i]; });
#pragma unroll
    for (int row = 0; row < kRun; ++row)
      reinterpret_cast<PixelWord*>(strip[row])[threadIdx.x] = column.result(row, down.normaliser);
    __syncthreads();

    if (const int row = threadIdx.x % kRun, first = threadIdx.x / kRun * kNew; first < kWidth / 4) {
      const Along run = sum_window<Along, kReach>(
          along.words, [&](int i) { return Along::group_of(strip[row][first + i]); });
      store_run(run, along.normaliser, &results[row][first].x);
    }
    __syncthreads();

    // So that a warp writes adjacent pixels.
    constexpr int kQuads = kStripColumns / 4;
    const int quad = threadIdx.x % kQuads;
#pragma unroll
    for (int i = 0; i < kRun; i += 4) {
      const int row = i + threadIdx.x / kQuads;
      if (quad < kWidth / 4 && out.contains(left + 4 * quad, top + row))
        reinterpret_cast<Four<PixelWord>&>(out(left + 4 * quad, top + row)) = results[row][quad];
    }
  }
}

}  // namespace filterscope::blur_cuda
