// Non-local means in one launch.
//
// A block copies its tile, with all that the search can reach, into shared memory. Each warp then
// takes 64 columns of it, and each lane two columns of a few rows, whose own pixels and weighted
// sums stay in registers. For each offset of the search, a lane
//
//   1. squares the differences down its columns, and keeps a running total: the difference of two
//      totals is the sum over a patch's height;
//   2. sums those across the patch's width with one matrix product for the whole warp, or with
//   shuffles;
//   3. turns each sum into a weight, and adds the weighted neighbour.
//
// Offsets are visited downwards, so all but one of the neighbour's rows are already in registers.
// Each earlier frame then takes the tile's place and is searched alike, while the registers stay.
// Memory hardly matters: the rate at which instructions issue bounds the speed.
#pragma once

#include "kernels/cuda/nlm_common.cuh"

namespace filterscope::nlm_cuda {

// Each feature costs instructions, so a kernel has only those that the settings need.
enum class Mode {
  plain,
  threshold,  // noise or falloff above 0.
  chroma,     // Two weights for each neighbour.
  both,
  exact,  // Also alpha. It needs shuffles, since a product rounds the sums.
};

constexpr bool has_threshold(Mode mode) {
  return mode != Mode::plain && mode != Mode::chroma;
}
constexpr bool has_chroma(Mode mode) {
  return mode >= Mode::chroma;
}

// A tile starts up to three columns early, at a multiple of 16 bytes.
inline constexpr int kTilePitch = kColumns + 2 * NlmParams::kMaxSearch + 4;

// As many as the registers hold: taller lanes spend less on the rows above and below them.
constexpr int lane_rows(int patch, Mode mode) {
  if (has_chroma(mode)) return 8;
  return mode == Mode::plain && patch <= 3 ? 12 : 10;
}

// The outermost columns of a warp only complete the patches of the others.
constexpr Size block_output(int patch, Mode mode) {
  return {kColumns - 2 * patch, kWarps * lane_rows(patch, mode)};
}
constexpr int tile_rows(int patch, Mode mode, int search) {
  return block_output(patch, mode).height + 2 * (patch + search);
}

inline constexpr unsigned kAlphaBits = 0xFF000000;

// Converting between integers and floats is slow, and two tricks avoid it.
//
// An integer added to the bits of 2048.0f raises that float by the integer times kSumUnit.
inline constexpr unsigned kSumOrigin = 0x45000000;
inline constexpr float kSumUnit = 0x1p-12F;
// The bits of a small integer, read as a float, are the integer times 2^-149. Weights are made
// 2^kLift times too large, so that products stay in range. Both factors cancel in the mean.
inline constexpr float kLift = 64;

// With s as a patch's sum in kSumUnit, and r as the offset's length, a weight is 2 to the power of
//   kLift + min(slope (s - threshold), 0) + falloff r^2.
struct Weighting {
  float slope;
  float threshold;  // A whole number of kSumUnit,
  float rest;       // and what remains of it, times -slope.
  float falloff;
  float chroma_factor;  // Scales the slope for colour.
};

__device__ inline unsigned to_level_fast(float x) {
  unsigned result;
  asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(result) : "f"(x));
  return result;
}

// The weighted sums of one pixel. They are of R, G, 1, and the whole word R + 256 G + 65536 B,
// which is in a register anyway. With chroma they are of brightness and 1 under the first weight,
// and of two colour differences and 1 under the second.
template <Mode kMode>
struct Sums {
  static constexpr bool kSplit = has_chroma(kMode);

  // What a neighbour adds for each unit of weight.
  struct Terms {
    float value[3];
    float one;

    Terms() = default;
    __device__ explicit Terms(unsigned pixel) {
      const unsigned alpha = kMode == Mode::exact ? pixel >> 24 : 1;
      const unsigned minus_green = pixel ^ 0xFF00;
      const uint3 parts =
          kSplit ? uint3{__dp4a(pixel, 0x010101U, 0U), __dp4a(minus_green, 0x000101U, 0U),
                         __dp4a(minus_green, 0x010100U, 0U)}
                 : uint3{pixel & 0xFF, __byte_perm(pixel, 0, 0x4441), pixel};
      value[0] = __uint_as_float(alpha * parts.x);
      value[1] = __uint_as_float(alpha * parts.y);
      value[2] = __uint_as_float(alpha * parts.z);
      one = __uint_as_float(alpha);
    }
  };

  __device__ void add(const Terms& terms, float weight, float colour_weight) {
    value[0] += weight * terms.value[0];
    value[1] += colour_weight * terms.value[1];
    value[2] += colour_weight * terms.value[2];
    total += weight * terms.one;
    if (kSplit) colour_total += colour_weight * terms.one;
  }

  __device__ float3 mean() const {
    const float first = value[0] * reciprocal_fast(total);
    const float scale = reciprocal_fast(kSplit ? colour_total : total);
    if (!kSplit) {
      const float green = value[1] * scale;
      return {first, green, (value[2] * scale - 256 * green - first) * 0x1p-16F};
    }
    const float red_over_green = value[1] * scale - 255;
    const float blue_over_green = value[2] * scale - 255;
    const float green = (first - red_over_green - blue_over_green) * (1.0F / 3);
    return {green + red_over_green, green, green + blue_over_green};
  }

  float value[3] = {};
  float total = 0;
  float colour_total = 0;
};

// What one lane keeps in registers.
template <int kPatch, Mode kMode, Across kAcross>
class Lane {
 public:
  static constexpr int kRows = lane_rows(kPatch, kMode);

  // `column` points at the top of the lane's first column, kPatch rows above its first output.
  __device__ Lane(const unsigned* column, const Weighting& weighting)
      : column_(column), weighting_(weighting), product_(weighting.slope) {}

  // While the tile holds the frame to be denoised.
  __device__ void take_own_pixels() {
#pragma unroll
    for (int row = 0; row < kSpan; ++row) {
      for (int c = 0; c < 2; ++c) own_[row][c] = visible(column_[row * kTilePitch + c]);
    }
  }

  // Adds the offsets (dx, dy), (dx, dy + 1) and so on: `count` of them, or kRun if that is fewer.
  __device__ void add_run(int dx, int dy, int count) {
    const unsigned* const column = column_ + dy * kTilePitch + dx;
    unsigned other[kSpan + kRun - 1][2];
    Terms terms[kRows + kRun - 1][2];
#pragma unroll
    for (int step = 0; step < kRun; ++step) {
      if (step > 0 && step >= count) break;
#pragma unroll
      for (int c = 0; c < 2; ++c) {
#pragma unroll
        for (int row = step == 0 ? 0 : step + kSpan - 1; row < step + kSpan; ++row) {
          other[row][c] = visible(column[row * kTilePitch + c]);
        }
#pragma unroll
        for (int row = step == 0 ? 0 : step + kRows - 1; row < step + kRows; ++row) {
          terms[row][c] =
              Terms(kExact ? column[(row + kPatch) * kTilePitch + c] : other[row + kPatch][c]);
        }
      }
      const float x = dx;
      const float y = static_cast<float>(dy) + step;
      const float fade = has_threshold(kMode) ? weighting_.falloff * (x * x + y * y) : 0;
      add_offset(other + step, terms + step, kLift + fade);
    }
  }

  // `input` is read only for its alpha, which the registers lack.
  __device__ unsigned result(int row, int c, float mix, const unsigned& input) const {
    const unsigned own = kExact ? input : own_[row + kPatch][c];
    if (kExact && own >> 24 == 0) return own;
    const float3 mean = sums_[row][c].mean();
    const auto blend = [&](int shift, float now) {
      const float was = static_cast<std::uint8_t>(own >> shift);
      return to_level_fast(was + mix * (now - was)) << shift;
    };
    return blend(0, mean.x) + blend(8, mean.y) + blend(16, mean.z) +
           (kExact ? own & kAlphaBits : kAlphaBits);
  }

 private:
  using Terms = typename Sums<kMode>::Terms;
  static constexpr bool kExact = kMode == Mode::exact;
  static constexpr int kSide = 2 * kPatch + 1;
  static constexpr int kSpan = kRows + 2 * kPatch;

  // The pixel as a patch sees it.
  __device__ static unsigned visible(unsigned pixel) {
    if (!kExact) return pixel;
    return pixel >> 24 == 0 ? 0 : pixel & ~kAlphaBits;
  }

  // `most` is the exponent that a perfect match gets at this offset.
  __device__ void add_offset(const unsigned (*other)[2], const Terms (*terms)[2], float most) {
    unsigned totals[kSpan + 1][2] = {{kSumOrigin, kSumOrigin}};
#pragma unroll
    for (int row = 0; row < kSpan; ++row) {
#pragma unroll
      for (int c = 0; c < 2; ++c) {
        const unsigned differences = __vabsdiffu4(own_[row][c], other[row][c]);
        totals[row + 1][c] = __dp4a(differences, differences, totals[row][c]);
      }
    }
    const auto down = [&](int row, int c) {
      return __uint_as_float(totals[row + kSide][c]) - __uint_as_float(totals[row][c]);
    };
#pragma unroll
    for (int row = 0; row < kRows; row += 2) {
      const float4 exponent =
          exponents({down(row, 0), down(row, 1), down(row + 1, 0), down(row + 1, 1)}, most);
      add_neighbour(sums_[row][0], terms[row][0], exponent.x, most);
      add_neighbour(sums_[row][1], terms[row][1], exponent.y, most);
      add_neighbour(sums_[row + 1][0], terms[row + 1][0], exponent.z, most);
      add_neighbour(sums_[row + 1][1], terms[row + 1][1], exponent.w, most);
    }
  }

  // From four column sums to four exponents, which may still exceed `most`.
  __device__ float4 exponents(float4 columns, float most) const {
    const auto [slope, threshold, rest, falloff, chroma_factor] = weighting_;
    const float start = has_threshold(kMode) ? most + (rest - slope * threshold) : most;
    if constexpr (kAcross == Across::product) {
      return product_(to_halves(columns.x, columns.y), to_halves(columns.z, columns.w),
                      {start, start, start, start});
    }
    const float2 upper = sums_by_shuffles<kPatch>(columns.x, columns.y);
    const float2 lower = sums_by_shuffles<kPatch>(columns.z, columns.w);
    const auto scaled = [&](float sum) {
      const Weighting& w = weighting_;
      return kExact ? w.slope * (sum - w.threshold) + (most + w.rest) : w.slope * sum + start;
    };
    return {scaled(upper.x), scaled(upper.y), scaled(lower.x), scaled(lower.y)};
  }

  __device__ void add_neighbour(Sums<kMode>& sums, const Terms& terms, float exponent,
                                float most) const {
    if (has_threshold(kMode)) exponent = fminf(exponent, most);
    const float weight = exp2_fast(exponent);
    const float factor = weighting_.chroma_factor;
    sums.add(terms, weight,
             has_chroma(kMode) ? exp2_fast(factor * exponent + most * (1 - factor)) : weight);
  }

  const unsigned* column_;
  const Weighting& weighting_;
  BandProduct<kPatch> product_;
  unsigned own_[kSpan][2];
  Sums<kMode> sums_[kRows][2];
};

// Copies `rows` rows from `corner` into the tile, a row for each warp, and keeps only `bits`.
__device__ inline void load_tile(uint4* tile, View<const unsigned> in, int2 corner, Size size,
                                 unsigned bits) {
  if (4 * threadIdx.x >= size.width) return;
  const int x = corner.x + 4 * threadIdx.x;
  const auto copy = [&](const auto& four_in_row) {
    constexpr int kBatch = 9;  // Reads that are in flight together.
    for (int first = threadIdx.y; first < size.height; first += kBatch * kWarps) {
      uint4 pixels[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        pixels[i] = four_in_row(corner.y + min(first + i * kWarps, size.height - 1));
      }
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        const int row = first + i * kWarps;
        const auto [a, b, c, d] = pixels[i];
        if (row < size.height)
          tile[row * (kTilePitch / 4) + threadIdx.x] = {a & bits, b & bits, c & bits, d & bits};
      }
    }
  };
  if (in.contains(corner.x, corner.y) &&
      in.contains(corner.x + size.width + 3, corner.y + size.height)) {
    copy([&](int y) { return load_four(&in(x, y)); });
  } else {
    const int4 at{mirror(x, in.width), mirror(x + 1, in.width), mirror(x + 2, in.width),
                  mirror(x + 3, in.width)};
    copy([&](int y) {
      const unsigned* const row = in.row(mirror(y, in.height));
      return uint4{__ldg(row + at.x), __ldg(row + at.y), __ldg(row + at.z), __ldg(row + at.w)};
    });
  }
}

template <int kPatch, Mode kMode, Across kAcross>
__global__ __launch_bounds__(kThreads,
                             2) void nlm_kernel(const __grid_constant__ Frames<Rgba> frames,
                                                View<unsigned> out, int search, float mix,
                                                const __grid_constant__ Weighting weighting) {
  extern __shared__ uint4 tile[];
  constexpr Size kOutput = block_output(kPatch, kMode);
  const int left = blockIdx.x * kOutput.width - kPatch;
  const int top = blockIdx.y * kOutput.height;
  const int early = (left - search) & 3;

  constexpr int kRows = lane_rows(kPatch, kMode);
  const int first_row = threadIdx.y * kRows;
  const int first_column = 2 * threadIdx.x;
  Lane<kPatch, kMode, kAcross> lane(
      &tile->x + (first_row + search) * kTilePitch + early + search + first_column, weighting);
  for (int frame = 0;;) {
    load_tile(tile, frames.views[frame], {left - search - early, top - search - kPatch},
              {early + kColumns + 2 * search, tile_rows(kPatch, kMode, search)},
              kMode == Mode::exact ? ~0U : ~kAlphaBits);
    __syncthreads();
    if (frame == 0) lane.take_own_pixels();
    for (int dx = -search; dx <= search; ++dx) {
#pragma unroll 1
      for (int dy = -search; dy <= search; dy += kRun) lane.add_run(dx, dy, search - dy + 1);
    }
    if (++frame == frames.count) break;
    __syncthreads();
  }

#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const int y = top + first_row + row;
#pragma unroll
    for (int c = 0; c < 2; ++c) {
      const int column = first_column + c;
      const int x = left + column;
      const unsigned pixel = lane.result(
          row, c, mix, frames.views[0](min(max(x, 0), out.width - 1), min(y, out.height - 1)));
      const bool is_ours = column >= kPatch && column < kColumns - kPatch;
      if (is_ours && x < out.width && y < out.height) out(x, y) = pixel;
    }
  }
}

}  // namespace filterscope::nlm_cuda
