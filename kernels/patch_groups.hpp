// The two halves of a step of denoise(): finding groups of similar patches, and filtering them.
//
// The pictures here are opponent colours. Their fourth channel scales the noise's variance.
#pragma once

#include <algorithm>
#include <cstdint>

#include "filterscope/context.hpp"
#include "kernels/transforms.hpp"
#include "kernels/vector4.hpp"

namespace filterscope::patch_groups {

inline constexpr int kPatch = 8;    // Pixels a side.
inline constexpr int kMembers = 8;  // Patches in a group.

// The positions that are searched for a group. A row of them fills a warp.
inline constexpr int kSearchWidth = 32;
inline constexpr int kSearchHeight = 16;
inline constexpr Size kSmallest{kSearchWidth + kPatch, kSearchHeight + kPatch};  // Picture.

struct Position {
  int x, y;
};

// A reference patch starts at every `stride` pixels, and the last ones touch the picture's edges.
struct Grid {
  Size picture;
  int stride;

  FILTERSCOPE_HOST_DEVICE Size size() const {
    return {ceil_div(picture.width - kPatch, stride) + 1,
            ceil_div(picture.height - kPatch, stride) + 1};
  }
  FILTERSCOPE_HOST_DEVICE Position reference(int column, int row) const {
    return {std::min(column * stride, picture.width - kPatch),
            std::min(row * stride, picture.height - kPatch)};
  }
  // The first position that is searched. Near an edge the search moves inwards.
  FILTERSCOPE_HOST_DEVICE Position search_start(Position patch) const {
    return {std::clamp(patch.x - kSearchWidth / 2, 0, picture.width - kSmallest.width + 1),
            std::clamp(patch.y - kSearchHeight / 2, 0, picture.height - kSmallest.height + 1)};
  }
};

// The reference patch and then the likest others, each as its index among the searched positions.
struct alignas(16) Group {
  std::uint16_t members[kMembers];

  FILTERSCOPE_HOST_DEVICE Position member(int i, Position start) const {
    return {start.x + members[i] % kSearchWidth, start.y + members[i] / kSearchWidth};
  }
};

FILTERSCOPE_HOST_DEVICE inline int index_of(Position candidate, Position start) {
  return (candidate.y - start.y) * kSearchWidth + candidate.x - start.x;
}

// A candidate's rank has its index in these low bits, and above them 1 plus its sum of absolute
// differences, or 0 for the reference patch. The least ranks make the group.
inline constexpr int kIndexBits = 10;

using GuideView = View<const std::uint8_t>;  // Brightness, in whole levels.

void find_groups(GuideView guide, Grid grid, View<Group> groups, CpuContext& context);
void find_groups(GuideView guide, Grid grid, View<Group> groups, CudaContext& context);

// The weighted sums of a pixel's corrections, and of their weights. They are whole numbers, so the
// order in which threads add to them cannot change the picture.
struct alignas(16) Sums {
  std::int32_t channels[4];
};
inline constexpr float kFullWeight = 1 << 13;
inline constexpr float kLargestCorrection = 255;  // Levels. With this the sums cannot overflow.

// The first step keeps the coefficients that stand out from the noise. The second is a Wiener
// filter, which takes the first one's result, the pilot, for the truth.
enum class Step : std::uint8_t { threshold, wiener };

// For each frequency down and across, and each channel: 1 over the energy at which half of a
// coefficient is removed.
struct Sensitivities {
  Vector4 at[kPatch][kPatch];
};

struct Filtering {
  Step step;
  View<const Vector4> noisy;
  View<const Vector4> pilot;  // For the Wiener step.
  Grid grid;
  View<const Group> groups;
  View<Sums> sums;  // They are added to.
};

void filter_groups(const Filtering& job, const Sensitivities& noise, CpuContext& context);
void filter_groups(const Filtering& job, const Sensitivities& noise, CudaContext& context);

// Takes one frequency of each member, and the same of the pilot. Replaces the first with the
// corrections that remove their noise, and adds to `kept` how many coefficients' noise remains.
template <Step kStep, typename Value>
FILTERSCOPE_INLINE void shrink(Value (&noisy)[kMembers], Value (&pilot)[kMembers],
                               const Value& sensitivity, bool is_mean, Value& kept) {
  haar(every<1>(noisy));
  if constexpr (kStep == Step::wiener) haar(every<1>(pilot));
  FILTERSCOPE_UNROLL
  for (int i = 0; i < kMembers; ++i) {
    const Value& signal = kStep == Step::wiener ? pilot[i] : noisy[i];
    Value ratio = signal * signal * (sensitivity * (1 / haar_terms(i)));
    if constexpr (kStep == Step::threshold) ratio *= ratio, ratio *= ratio;
#ifdef __CUDA_ARCH__
    Value removed = __fdividef(1, 1 + ratio);
#else
    Value removed = 1 / (1 + ratio);
#endif
    if (i == 0 && is_mean) removed *= 0;
    kept += (1 - removed) * (1 - removed);
    noisy[i] *= removed * (-1 / haar_terms(i));
  }
  inverse_haar(every<1>(noisy));
}

// A group in which less noise remains counts for more. `kept` is summed over the three channels.
FILTERSCOPE_HOST_DEVICE inline float weight_of(float kept) {
  return 3 * kFullWeight / kept;
}

// A patch counts for less towards its edges.
FILTERSCOPE_HOST_DEVICE inline float taper(int i) {
  const float from_middle = i - (kPatch - 1) / 2.0F;
  return 1 - 0.028F * from_middle * from_middle;
}

}  // namespace filterscope::patch_groups
