// What the two kernels of non-local means share, one for each depth.
#pragma once

#include <array>

#include "filterscope/nlm.hpp"
#include "kernels/cuda/mma.cuh"
#include "kernels/cuda/words.cuh"

namespace filterscope::nlm_cuda {

inline constexpr int kWarps = 4;
inline constexpr int kThreads = kWarps * kWarpSize;
inline constexpr int kColumns = 2 * kWarpSize;
inline constexpr int kRun = 7;  // Offsets that share one loading of the neighbour's rows.

// The frame to be denoised, and then the earlier ones.
template <AnyPixel Pixel>
struct Frames {
  Frames(View<const Pixel> in, std::span<const View<const Pixel>> earlier) : views{as_words(in)} {
    for (const View<const Pixel> frame : earlier) views.at(count++) = as_words(frame);
  }

  std::array<View<const Word<Pixel>>, 1 + NlmParams::kMaxHistory> views;
  int count = 1;
};

__device__ inline float exp2_fast(float x) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

__device__ inline float reciprocal_fast(float x) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

// How the sums down a lane's columns become sums across a patch's width.
enum class Across { product, shuffles };

// Takes a lane's two columns, and returns the sums around each. It needs no tensor cores, and
// rounds no more than a float does.
template <int kPatch>
__device__ float2 sums_by_shuffles(float left, float right) {
  const auto from = [](float value, int lanes) {
    return __shfl_sync(kAllLanes, value, threadIdx.x + lanes);
  };
  if constexpr (kPatch == 0) return {left, right};
  // The lanes that lie wholly in both patches, and then the next on each side.
  constexpr int kShared = (kPatch - 1) / 2, kNext = kShared + 1;
  const float both = left + right;
  float middle = both;
#pragma unroll
  for (int lanes = 1; lanes <= kShared; ++lanes) middle += from(both, -lanes) + from(both, lanes);
  if constexpr (kPatch % 2 == 1) return {middle + from(right, -kNext), middle + from(left, kNext)};
  return {middle + from(both, -kNext) + from(left, kNext),
          middle + from(right, -kNext) + from(both, kNext)};
}

// The same by a matrix product. Four lanes hold eight adjacent columns, which form one row
// of the left factor; the next eight elements of that row are borrowed from the groups on either
// side.
template <int kPatch>
class BandProduct {
 public:
  __device__ explicit BandProduct(float factor) {
    const auto band = [&](int column) {
      return to_halves(abs(column - lane_g()) <= kPatch ? factor : 0,
                       abs(column + 1 - lane_g()) <= kPatch ? factor : 0);
    };
    // A narrow patch needs only the nearer half of each side, so one shuffle fetches both.
    const int side = kWide || lane_t() < 2 ? 1 : -1;
    borrow_from_ = threadIdx.x + 4 * side;
    band_ = {band(2 * lane_t()), band(2 * lane_t() + 8 * side)};
    left_band_ = band(2 * lane_t() - 8);
  }

  // Takes a lane's two columns in two rows, and adds their four sums, times the factor, to `start`.
  __device__ float4 operator()(HalfPair upper, HalfPair lower, float4 start) const {
    const auto from = [](HalfPair pair, int lane) { return __shfl_sync(kAllLanes, pair, lane); };
    if (kWide) {
      start = mma_8(from(upper, threadIdx.x - 4), from(lower, threadIdx.x - 4), left_band_, start);
    }
    return mma_16({upper, lower, from(upper, borrow_from_), from(lower, borrow_from_)}, band_,
                  start);
  }

 private:
  static constexpr bool kWide = kPatch > 4;

  int borrow_from_;
  uint2 band_;
  HalfPair left_band_;
};

}  // namespace filterscope::nlm_cuda
