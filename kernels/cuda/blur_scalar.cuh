// The blur for a GPU with no tensor cores.
//
// A thread owns a run of outputs along the filter's direction. It reads four inputs at a time, and
// adds them to every output that they reach. A narrow blur is one launch, with the filtered columns
// of a strip in shared memory. A wide one is two, each of which filters the columns and writes them
// as rows. The products bound the speed.
#pragma once

#include <bit>
#include <vector>

#include "kernels/cuda/blur_band.cuh"

namespace filterscope::blur_cuda {

inline constexpr int kScalarWarps = 4;

// Both sides of a filter, with zeros around them. Input i of a thread's run of inputs reaches its
// output o through word i + kRun - 1 - o.
struct TapTable {
  std::vector<unsigned> words;
  float normaliser;
};

FILTERSCOPE_HOST_DEVICE constexpr int input_groups(int radius, int run) {
  return ceil_div(2 * radius + run, 4);
}

__device__ inline uint3 samples_of(Rgb8, unsigned word) {
  return {word & 0xFF, __byte_perm(word, 0, 0x4441), __byte_perm(word, 0, 0x4442)};
}
__device__ inline uint3 samples_of(Rgb10, unsigned word) {
  return {word & 0x3FF, word >> 10 & 0x3FF, word >> 20};
}
__device__ inline uint3 samples_of(Rgb16, uint2 word) {
  return {word.x & 0xFFFF, word.x >> 16, word.y & 0xFFFF};
}

// Sums in floats. The bits of a sample, read as a float, are the sample times 2^-149.
template <typename FromFormat, typename ToFormat>
struct FloatRun {
  using From = FromFormat;
  using To = ToFormat;
  static constexpr int kRun = 8;

  static TapTable table(const BlurTaps& taps) {
    const int radius = taps.radius(Alpha::opaque);
    std::vector<unsigned> words(4 * input_groups(radius, kRun) + kRun);
    double total = 0;
    for (int i = -radius; i <= radius; ++i) {
      words[kRun - 1 + radius + i] = std::bit_cast<unsigned>(taps[std::abs(i)] * 0x1p100F);
      total += taps[std::abs(i)];
    }
    return {words, static_cast<float>(0x1p49 * To::kSteps / From::kSteps / total)};
  }

  __device__ void add(const typename From::Word (&inputs)[4], const unsigned* taps) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const uint3 samples = samples_of(From{}, inputs[i]);
#pragma unroll
      for (int o = 0; o < kRun; ++o) {
        const float weight = __uint_as_float(taps[i + kRun - 1 - o]);
        sums[o].x += weight * __uint_as_float(samples.x);
        sums[o].y += weight * __uint_as_float(samples.y);
        sums[o].z += weight * __uint_as_float(samples.z);
      }
    }
  }

  __device__ typename To::Word result(int o, float normaliser) const {
    return To::pack(sums[o].x, sums[o].y, sums[o].z, normaliser);
  }

  float3 sums[kRun] = {};
};

// Sums with dp4a, of 8-bit taps and samples. So the picture between the launches has 8 bits too: it
// is dithered along its rows, and the second launch averages that out if it is wide enough.
template <bool kDithered>
struct ByteRun {
  using From = Rgb8;
  using To = Rgb8;
  static constexpr int kRun = 16;
  static constexpr int kLeastRadius = 13;

  // A word has four taps. Each takes on the rounding error of the one outside it.
  static TapTable table(const BlurTaps& taps) {
    const int radius = taps.radius(Alpha::opaque);
    std::vector<unsigned> bytes(4 * input_groups(radius, kRun) + kRun + 3);
    double error = 0, total = 0;
    for (int i = radius; i >= 0; --i) {
      const double wanted = 254.0 * taps[i] / taps[0] + error;
      const double given = std::max(std::round(wanted), 0.0);
      bytes[kRun - 1 + radius - i] = bytes[kRun - 1 + radius + i] = static_cast<unsigned>(given);
      error = wanted - given;
      total += i == 0 ? given : 2 * given;
    }
    std::vector<unsigned> words(bytes.size() - 3);
    for (std::size_t i = 0; i < words.size(); ++i)
      words[i] = bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16 | bytes[i + 3] << 24;
    return {words, static_cast<float>(1 / total)};
  }

  __device__ void add(const unsigned (&inputs)[4], const unsigned* taps) {
    const auto& [a, b, c, d] = inputs;
    const unsigned first = __byte_perm(a, b, 0x5140), second = __byte_perm(c, d, 0x5140);
    const unsigned red = __byte_perm(first, second, 0x5410);
    const unsigned green = __byte_perm(first, second, 0x7632);
    const unsigned blue = __byte_perm(__byte_perm(a, b, 0x62), __byte_perm(c, d, 0x62), 0x5410);
#pragma unroll
    for (int o = 0; o < kRun; ++o) {
      const unsigned weights = taps[kRun - 1 - o];
      sums[o] = {__dp4a(red, weights, sums[o].x), __dp4a(green, weights, sums[o].y),
                 __dp4a(blue, weights, sums[o].z)};
    }
  }

  __device__ unsigned result(int o, float normaliser) const {
    const float dither = kDithered ? (threadIdx.x % 2 * 2 + threadIdx.x / 2 % 2 - 1.5F) / 4 : 0;
    const auto level = [&](unsigned sum) { return fmaxf(sum * normaliser + dither, 0); };
    return Rgb8::pack(level(sums[o].x), level(sums[o].y), level(sums[o].z), 1);
  }

  uint3 sums[kRun] = {};
};

template <typename Run, typename Inputs>
__device__ __forceinline__ Run sum_run(const uint4* table, int radius, const Inputs& inputs_of) {
  Run run;
#pragma unroll 4
  for (int group = 0; group < input_groups(radius, Run::kRun); ++group) {
    const auto [a, b, c, d] = inputs_of(group);
    unsigned taps[Run::kRun + 4];
#pragma unroll
    for (int i = 0; i <= Run::kRun; i += 4) {
      const uint4 four = table[group + i / 4];
      taps[i] = four.x, taps[i + 1] = four.y, taps[i + 2] = four.z, taps[i + 3] = four.w;
    }
    run.add({a, b, c, d}, taps);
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

inline constexpr int kMostScalarNarrowRadius = 48;
inline constexpr int kStripColumns = 256;  // Also the threads of a block.

// Small enough to travel as a kernel's argument.
struct NarrowTable {
  uint4 words[input_groups(kMostScalarNarrowRadius, 16) + 4];
  int radius;
  float normalisers[2];
};

// The outputs of a strip. Its other columns only complete their sums.
FILTERSCOPE_HOST_DEVICE constexpr int strip_width(int radius, int run) {
  return (kStripColumns - 2 * radius) / run * run;
}

template <typename Down, typename Along>
__global__ void __launch_bounds__(kStripColumns, 2)
    scalar_narrow_kernel(View<const typename Down::From::Word> in,
                         View<typename Along::To::Word> out,
                         const __grid_constant__ NarrowTable table) {
  using Between = typename Down::To::Word;
  constexpr int kRun = Down::kRun;
  // With four spare words in a row, eight rows read at once lie in different banks.
  __shared__ Four<Between> strip[kRun][kStripColumns / 4 + 1];
  const int width = strip_width(table.radius, kRun);
  const int left = blockIdx.x * width, top = blockIdx.y * kRun;

  const int x = mirror(left - table.radius + static_cast<int>(threadIdx.x), in.width);
  const Down column = sum_column<Down>(in, x, top, table.words, table.radius);
#pragma unroll
  for (int row = 0; row < kRun; ++row)
    reinterpret_cast<Between*>(strip[row])[threadIdx.x] = column.result(row, table.normalisers[0]);
  __syncthreads();

  const int row = threadIdx.x % kRun, first = threadIdx.x / kRun * kRun;
  if (first >= width || !out.contains(left + first, top + row)) return;
  const Along run = sum_run<Along>(table.words, table.radius,
                                   [&](int group) { return strip[row][first / 4 + group]; });
  store_run(run, table.normalisers[1], &out(left + first, top + row));
}

}  // namespace filterscope::blur_cuda
