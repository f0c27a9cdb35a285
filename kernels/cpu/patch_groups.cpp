// Matching compares 8 bytes of a patch's row with several candidates at once.
//
// Filtering gives each four lanes of a vector to one group, a lane for each channel, so that the
// transforms along all three axes are plain arithmetic between vectors. That bounds the speed.
#include "kernels/patch_groups.hpp"

#include <array>
#include <cstring>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/patch_groups.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

using namespace patch_groups;

using Ranks = std::array<std::uint32_t, kSearchWidth * kSearchHeight>;  // In no useful order.

void rank_candidates(GuideView guide, Position patch, Position start, Ranks& ranks) {
  const hn::CappedTag<std::uint8_t, kSearchWidth> bytes;
  const hn::Repartition<std::uint64_t, decltype(bytes)> sums;
  const hn::Repartition<std::uint32_t, decltype(bytes)> words;
  constexpr int kBytesAtOnce = hn::MaxLanes(bytes), kRanksAtOnce = hn::MaxLanes(words);

  std::uint64_t wanted[kPatch];
  for (int y = 0; y < kPatch; ++y) std::memcpy(&wanted[y], &guide(patch.x, patch.y + y), kPatch);
  // For the candidates at dx, dx + 8 and so on.
  const auto differences = [&](int dx, int dy) HWY_ATTR {
    auto total = hn::Zero(sums);
    FILTERSCOPE_UNROLL
    for (int y = 0; y < kPatch; ++y) {
      const auto a = hn::LoadU(bytes, &guide(start.x + dx, start.y + dy + y));
      const auto b = hn::BitCast(bytes, hn::Set(sums, wanted[y]));
      total += hn::SumsOf8(hn::SaturatedSub(a, b) | hn::SaturatedSub(b, a));
    }
    return total;
  };
  const auto lane = hn::Iota(words, 0);
  const auto lane_dx = hn::ShiftLeft<3>(hn::ShiftRight<1>(lane)) + (lane & hn::Set(words, 1));
  const auto own = hn::Set(words, index_of(patch, start));
  std::uint32_t* next = ranks.data();
  for (int dy = 0; dy < kSearchHeight; ++dy) {
    for (int left = 0; left < kSearchWidth; left += kBytesAtOnce) {
      for (int dx = left; dx < left + kPatch; dx += 2, next += kRanksAtOnce) {
        const auto pairs =
            hn::BitCast(words, differences(dx, dy) | hn::ShiftLeft<32>(differences(dx + 1, dy)));
        const auto index = lane_dx + hn::Set(words, dy * kSearchWidth + dx);
        const auto rank = hn::ShiftLeft<kIndexBits>(pairs + hn::Set(words, 1)) + index;
        hn::StoreU(hn::IfThenElse(index == own, index, rank), words, next);
      }
    }
  }
}

Group find_group(GuideView guide, Position patch, Position start) {
  Ranks ranks;
  rank_candidates(guide, patch, start, ranks);
  Group group{};
  std::uint32_t first_free = 0;
  for (std::uint16_t& member : group.members) {
    // The ranks that are taken wrap round to large numbers.
    auto least = hn::Set(kWords, ~0U);
    for (std::size_t i = 0; i < ranks.size(); i += kLanes)
      least = hn::Min(least, load(&ranks[i]) - hn::Set(kWords, first_free));
    first_free += hn::GetLane(hn::MinOfLanes(kWords, least));
    member = first_free++ % (1 << kIndexBits);
  }
  return group;
}

void find_row(GuideView guide, Grid grid, View<Group> groups, int row) {
  for (int column = 0; column < groups.width; ++column) {
    const Position patch = grid.reference(column, row);
    groups(column, row) = find_group(guide, patch, grid.search_start(patch));
  }
}

// The compiler's own vector type, which transforms.hpp can use as it does a float.
constexpr int kBatch = kLanes / 4;  // Groups.
using Lanes [[gnu::vector_size(kBatch * sizeof(Vector4))]] = float;

struct Patches {
  Lanes at[kMembers][kPatch][kPatch];
};
using Members = Position[kMembers][kBatch];

HWY_INLINE float* lanes_of_group(Lanes& lanes, int group) {
  return reinterpret_cast<float*>(&lanes) + 4 * group;
}

void transform_members(View<const Vector4> picture, const Members& members, Patches& patches) {
  for (int i = 0; i < kMembers; ++i) {
    auto& patch = patches.at[i];
    for (int group = 0; group < kBatch; ++group) {
      for (int y = 0; y < kPatch; ++y) {
        const Vector4* const row = &picture(members[i][group].x, members[i][group].y + y);
        FILTERSCOPE_UNROLL
        for (int x = 0; x < kPatch; ++x)
          hn::Store(hn::Load(kOnePixel, &row[x].r), kOnePixel, lanes_of_group(patch[y][x], group));
      }
    }
    for (auto& row : patch) dct(every<1>(row));
    for (int x = 0; x < kPatch; ++x) dct(every<kPatch>(&patch[0][x]));
  }
}

template <Step kStep>
void shrink_groups(Patches& noisy, const Patches& pilot, const Sensitivities& noise,
                   float (&weights)[kBatch]) {
  Lanes variance{};
  for (const auto& patch : noisy.at) variance += patch[0][0];
  Lanes scale{};
  for (int lane = 0; lane < 4 * kBatch; ++lane)
    scale[lane] = kMembers * kPatch / variance[lane | 3];

  Lanes kept{};
  for (int y = 0; y < kPatch; ++y) {
    for (int x = 0; x < kPatch; ++x) {
      Lanes values[kMembers], signal[kMembers], sensitivity;
      FILTERSCOPE_UNROLL
      for (int i = 0; i < kMembers; ++i) {
        values[i] = noisy.at[i][y][x];
        if constexpr (kStep == Step::wiener) signal[i] = pilot.at[i][y][x];
      }
      hn::Store(hn::LoadDup128(kFloats, &noise.at[y][x].r), kFloats,
                lanes_of_group(sensitivity, 0));
      shrink<kStep>(values, signal, sensitivity * scale, x + y == 0, kept);
      FILTERSCOPE_UNROLL
      for (int i = 0; i < kMembers; ++i) noisy.at[i][y][x] = values[i];
    }
  }
  for (int group = 0; group < kBatch; ++group)
    weights[group] = weight_of(kept[4 * group] + kept[4 * group + 1] + kept[4 * group + 2]);
}

void add_corrections(Patches& corrections, const Members& members, const float (&weights)[kBatch],
                     int groups, View<Sums> sums) {
  const hn::Full128<std::int32_t> ints;
  // The fourth lane is clamped to 1, so that it sums the weights.
  constexpr float kMost = kLargestCorrection;
  const Vector4 least{-kMost, -kMost, -kMost, 1}, most{kMost, kMost, kMost, 1};
  const PixelFloats low = hn::Load(kOnePixel, &least.r), high = hn::Load(kOnePixel, &most.r);
  for (int i = 0; i < kMembers; ++i) {
    auto& patch = corrections.at[i];
    for (int x = 0; x < kPatch; ++x) inverse_dct(every<kPatch>(&patch[0][x]));
    for (auto& row : patch) inverse_dct(every<1>(row));
    for (int group = 0; group < groups; ++group) {
      for (int y = 0; y < kPatch; ++y) {
        Sums* const row = &sums(members[i][group].x, members[i][group].y + y);
        const PixelFloats weight = hn::Set(kOnePixel, weights[group] * taper(y));
        FILTERSCOPE_UNROLL
        for (int x = 0; x < kPatch; ++x) {
          const PixelFloats value = hn::Load(kOnePixel, lanes_of_group(patch[y][x], group));
          const auto added = hn::NearestInt(hn::Clamp(value, low, high) *
                                            hn::Round(weight * hn::Set(kOnePixel, taper(x))));
          hn::Store(hn::Load(ints, row[x].channels) + added, ints, row[x].channels);
        }
      }
    }
  }
}

void filter_row(const Filtering& job, const Sensitivities& noise, int row) {
  Patches noisy, pilot;
  for (int first = 0; first < job.groups.width; first += kBatch) {
    const int count = std::min(kBatch, job.groups.width - first);
    Members members;
    for (int group = 0; group < kBatch; ++group) {
      const int column = first + std::min(group, count - 1);
      const Position start = job.grid.search_start(job.grid.reference(column, row));
      for (int i = 0; i < kMembers; ++i)
        members[i][group] = job.groups(column, row).member(i, start);
    }
    float weights[kBatch];
    transform_members(job.noisy, members, noisy);
    if (job.step == Step::wiener) {
      transform_members(job.pilot, members, pilot);
      shrink_groups<Step::wiener>(noisy, pilot, noise, weights);
    } else {
      shrink_groups<Step::threshold>(noisy, noisy, noise, weights);
    }
    add_corrections(noisy, members, weights, count, job.sums);
  }
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(find_row);
HWY_EXPORT(filter_row);

void patch_groups::find_groups(GuideView guide, Grid grid, View<Group> groups,
                               CpuContext& /*context*/) {
  parallel_rows(groups.height, [&](int row) {
    HWY_DYNAMIC_DISPATCH(find_row)(guide, grid, groups, row);
  });
}

// Even bands of rows go first and then odd ones. A band is so tall that no two threads add to the
// same pixel.
void patch_groups::filter_groups(const Filtering& job, const Sensitivities& noise,
                                 CpuContext& /*context*/) {
  const int band = ceil_div(kSmallest.height + kSearchHeight / 2, job.grid.stride) + 1;
  const int bands = ceil_div(job.groups.height, band);
  for (const int parity : {0, 1}) {
    parallel_rows((bands + 1 - parity) / 2, [&](int i) {
      const int first = (2 * i + parity) * band;
      for (int row = first; row < std::min(first + band, job.groups.height); ++row)
        HWY_DYNAMIC_DISPATCH(filter_row)(job, noise, row);
    });
  }
}

}  // namespace filterscope
#endif
