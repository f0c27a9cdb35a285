// The sums of a run of outputs, for the blur without tensor cores: in floats, or in bytes with
// dp4a.
#pragma once

#include <algorithm>
#include <bit>
#include <climits>
#include <vector>

#include "kernels/cuda/blur_band.cuh"

namespace filterscope::blur_cuda {

// Both sides of a filter, with zeros around them. Input i of a thread's run of inputs reaches its
// output o through word i + kRun - 1 - o.
struct TapTable {
  std::vector<unsigned> words;
  float normaliser;
};

FILTERSCOPE_HOST_DEVICE constexpr int input_groups(int radius, int run) {
  return ceil_div(2 * radius + run, 4);
}

// Which products have a tap. If the compiler knows this, it leaves out the others.
struct Overlap {
  int first_input = INT_MAX / 2;
  int taps = INT_MAX;

  // Whether any of `count` inputs, from this one of the group on, reaches an output.
  __device__ bool reaches(int input, int count, int output) const {
    const int tap = first_input + input - output;
    return tap + count > 0 && tap < taps;
  }
};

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
  using Group = Four<typename From::Word>;
  static constexpr int kRun = 8;
  // A narrow blur has a kernel for each multiple of the first, up to the second.
  static constexpr int kReachStep = 3, kMostReach = 12;

  // The inputs start `reach` before the first output.
  static TapTable table(const BlurTaps& taps, int reach) {
    const int radius = taps.radius(Alpha::opaque);
    std::vector<unsigned> words(4 * input_groups(reach, kRun) + kRun);
    double total = 0;
    for (int i = -radius; i <= radius; ++i) {
      words[kRun - 1 + reach + i] = std::bit_cast<unsigned>(taps[std::abs(i)] * 0x1p100F);
      total += taps[std::abs(i)];
    }
    return {words, static_cast<float>(0x1p49 * To::kSteps / From::kSteps / total)};
  }

  __device__ static Group group_of(Four<typename From::Word> inputs) { return inputs; }

  __device__ void add(const Group& group, const unsigned* taps, Overlap overlap) {
    const typename From::Word inputs[] = {group.x, group.y, group.z, group.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const uint3 samples = samples_of(From{}, inputs[i]);
#pragma unroll
      for (int o = 0; o < kRun; ++o) {
        if (!overlap.reaches(i, 1, o)) continue;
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

// A smooth filter's outputs change slowly, so of a run of 16 only the even ones and the last need
// be summed. A cubic through the four nearest of those gives each of the others.
struct Cubic {
  static constexpr bool is_summed(int output) { return output % 2 == 0 || output == 15; }

  constexpr explicit Cubic(int output) {
    for (int i = 0; i < 4; ++i) outputs[i] = std::min(std::max(output - 3, 0) + 2 * i, 15);
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        if (j != i)
          weights[i] *= static_cast<float>(output - outputs[j]) / (outputs[i] - outputs[j]);
      }
    }
  }

  // Whether that moves no output of any picture by more than a quarter of a level.
  static bool suits(const BlurTaps& taps) {
    const int radius = taps.radius(Alpha::opaque);
    const auto tap = [&](int offset) {
      return std::abs(offset) <= radius ? taps[std::abs(offset)] : 0;
    };
    for (const int output : {1, 3, 13}) {
      const Cubic cubic(output);
      float error = 0;
      for (int input = -radius; input < radius + 16; ++input) {
        float weight = -tap(input - output);
        for (int i = 0; i < 4; ++i) weight += cubic.weights[i] * tap(input - cubic.outputs[i]);
        error += std::max(weight, 0.0F);
      }
      if (255 * error > 0.25F) return false;
    }
    return true;
  }

  int outputs[4] = {};
  float weights[4] = {1, 1, 1, 1};
};

// One side of a filter, in bytes. Each takes on the rounding error of the one outside it.
struct ByteTaps {
  ByteTaps(const BlurTaps& taps, int centre) : bytes(taps.radius(Alpha::opaque) + 1) {
    double carried = 0;
    for (int i = taps.radius(Alpha::opaque); i >= 0; --i) {
      const double exact = 1.0 * centre * taps[i] / taps[0];
      bytes[i] = static_cast<unsigned>(std::max(std::round(exact + carried), 0.0));
      carried += exact - bytes[i];
      total += (i == 0 ? 1 : 2) * bytes[i];
      error += (i == 0 ? 1 : 2) * std::abs(exact - bytes[i]);
    }
  }

  // Some scales round much better than others.
  static ByteTaps nearest_to(const BlurTaps& taps) {
    ByteTaps best(taps, 254);
    for (int centre = 253; centre > 238; --centre) {
      if (ByteTaps other(taps, centre); other.error / other.total < best.error / best.total)
        best = std::move(other);
    }
    return best;
  }

  std::vector<unsigned> bytes;
  double total = 0, error = 0;  // Over both sides.
};

// Sums with dp4a, of 8-bit taps and samples. If both directions do, the picture between them has 8
// bits too: it is dithered along its rows, and the second averages that out if it is wide enough.
template <bool kDithered, bool kCubic, typename ToFormat = Rgb8, int kOutputs = 16>
struct ByteRun {
  using From = Rgb8;
  using To = ToFormat;
  using Group = uint3;  // Four reds, four greens and four blues.
  static constexpr int kRun = kOutputs;
  static constexpr int kReachStep = 4, kMostReach = kCubic ? 32 : 24;

  // A word has four taps.
  static TapTable table(const BlurTaps& taps, int reach) {
    const ByteTaps side = ByteTaps::nearest_to(taps);
    std::vector<unsigned> bytes(4 * input_groups(reach, kRun) + kRun + 3);
    for (std::size_t i = 0; i < side.bytes.size(); ++i)
      bytes[kRun - 1 + reach - i] = bytes[kRun - 1 + reach + i] = side.bytes[i];
    std::vector<unsigned> words(bytes.size() - 3);
    for (std::size_t i = 0; i < words.size(); ++i)
      words[i] = bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16 | bytes[i + 3] << 24;
    return {words, static_cast<float>(1 / (255 * side.total))};
  }

  __device__ static Group group_of(uint4 inputs) {
    const auto [a, b, c, d] = inputs;
    const unsigned first = __byte_perm(a, b, 0x5140), second = __byte_perm(c, d, 0x5140);
    return {__byte_perm(first, second, 0x5410), __byte_perm(first, second, 0x7632),
            __byte_perm(__byte_perm(a, b, 0x62), __byte_perm(c, d, 0x62), 0x5410)};
  }

  __device__ void add(const Group& group, const unsigned* taps, Overlap overlap) {
    const auto [red, green, blue] = group;
#pragma unroll
    for (int o = 0; o < kRun; ++o) {
      if (!overlap.reaches(0, 4, o) || (kCubic && !Cubic::is_summed(o))) continue;
      const unsigned weights = taps[kRun - 1 - o];
      sums[o] = {__dp4a(red, weights, sums[o].x), __dp4a(green, weights, sums[o].y),
                 __dp4a(blue, weights, sums[o].z)};
    }
  }

  __device__ unsigned result(int o, float normaliser) const {
    const float dither =
        kDithered ? (threadIdx.x % 2 * 2 + threadIdx.x / 2 % 2 - 1.5F) * (0.25F / 255) : 0;
    const auto level = [&](unsigned uint3::*channel) {
      float sum = sums[o].*channel;
      if (kCubic && !Cubic::is_summed(o)) {
        const Cubic cubic(o);
#pragma unroll
        for (int i = 0; i < 4; ++i) sum += cubic.weights[i] * (sums[cubic.outputs[i]].*channel);
      }
      return __saturatef(sum * normaliser + dither);
    };
    return To::pack(level(&uint3::x), level(&uint3::y), level(&uint3::z), 255 * To::kSteps);
  }

  uint3 sums[kRun] = {};
};

}  // namespace filterscope::blur_cuda
