// One pass for each level, in which an element is one candidate offset of one block. On a GPU the
// launches bound the speed, and on a CPU the sums of absolute differences.
#pragma once

#include <array>
#include <cstdlib>
#include <vector>

#include "kernels/align_frame.hpp"
#include "kernels/portable/pyramid.hpp"
#include "kernels/scratch_layout.hpp"

namespace filterscope {
namespace aligning {

inline constexpr int kBlock = 16;  // Pixels a side, at every level.
inline constexpr int kMostLevels = 6;
inline constexpr int kSteps = 4;  // In a pixel, for the final offsets.

// The parent block's offset and the eight around it, those of its two nearest neighbours, and none.
inline constexpr int kCandidates = 12;
inline constexpr int kInherited = 4;
inline constexpr int kStill = 11;

using Luma = View<std::uint8_t>;

struct alignas(16) Candidate {
  int dx = 0, dy = 0;
  int cost = 0;
};

struct Level {
  Luma now, earlier;
  View<Candidate> candidates;  // Those of a block are side by side.
  View<Candidate> offsets;     // The best of each block.
};

inline std::vector<Level> take_levels(ScratchLayout& layout, Size size) {
  std::vector<Level> levels;
  do {
    const Size blocks{ceil_div(size.width, kBlock), ceil_div(size.height, kBlock)};
    levels.push_back({layout.take<std::uint8_t>(size), layout.take<std::uint8_t>(size),
                      layout.take<Candidate>({blocks.width * kCandidates, blocks.height}),
                      layout.take<Candidate>(blocks)});
    size = pyramid::halved(size);
  } while (levels.size() < kMostLevels && std::min(size.width, size.height) >= kBlock);
  return levels;
}

FILTERSCOPE_HOST_DEVICE inline int within(int i, int count) {
  return std::min(std::max(i, 0), count - 1);
}

FILTERSCOPE_HOST_DEVICE inline int sum_of_differences(Luma now, Luma earlier, int left, int top,
                                                      int dx, int dy) {
  const bool is_inside = left + dx >= 0 && left + std::max(dx, 0) + kBlock <= now.width;
  int sum = 0;
  for (int y = top; y < std::min(top + kBlock, now.height); ++y) {
    const std::uint8_t* const is = now.row(y);
    const std::uint8_t* const was = earlier.row(within(y + dy, now.height));
    if (is_inside) {
      for (int i = 0; i < kBlock; ++i) sum += abs((is + left)[i] - (was + left + dx)[i]);
    } else {
      for (int x = left; x < std::min(left + kBlock, now.width); ++x)
        sum += abs(is[x] - was[within(x + dx, now.width)]);
    }
  }
  return sum;
}

FILTERSCOPE_HOST_DEVICE inline Candidate candidate_of(View<const Candidate> coarser, int x, int y,
                                                      int which) {
  Candidate candidate;
  if (coarser.data != nullptr && which != kStill) {
    const int column = x / 2 + (which == 9 ? x % 2 * 2 - 1 : 0);
    const int row = y / 2 + (which == 10 ? y % 2 * 2 - 1 : 0);
    const Candidate parent = coarser(within(column, coarser.width), within(row, coarser.height));
    candidate = {2 * parent.dx, 2 * parent.dy};
  }
  if (which < 9) candidate.dx += which % 3 - 1, candidate.dy += which / 3 - 1;
  return candidate;
}

inline void find_offsets(Level level, View<const Candidate> coarser, ThisContext& context) {
  fill_pixels(level.candidates, context, [=] FILTERSCOPE_HOST_DEVICE(int column, int y) {
    const int x = column / kCandidates, which = column % kCandidates;
    Candidate candidate = candidate_of(coarser, x, y, which);
    // In a plain area some offset matches the noise by chance, so the likely ones get a discount.
    const int factor = which == kStill ? 63 : which == kInherited ? 62 : 64;
    candidate.cost = factor * sum_of_differences(level.now, level.earlier, x * kBlock, y * kBlock,
                                                 candidate.dx, candidate.dy);
    return candidate;
  });
  fill_pixels(level.offsets, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const Candidate* const candidates = &level.candidates(x * kCandidates, y);
    Candidate best = candidates[kStill];
    for (int i = 0; i < kStill; ++i) {
      if (candidates[i].cost < best.cost) best = candidates[i];
    }
    return best;
  });
}

// The square of a sum of differences is near a parabola in the offset. Returns where its lowest
// point is, in steps from the middle one of three. A shallow one may be noise, and counts for less.
FILTERSCOPE_HOST_DEVICE inline int lowest_step(std::int64_t before, std::int64_t middle,
                                               std::int64_t after) {
  // A shift of d pixels gives sums in the ratio d to 1 - d, and noise only evens them out.
  const std::int64_t twice_most = 2 * kSteps * middle / (middle + std::min(before, after) + 1);
  before *= before, middle *= middle, after *= after;
  const std::int64_t depth = std::max<std::int64_t>(before + after - 2 * middle, 0) + middle / 12;
  const std::int64_t twice = kSteps * std::abs(before - after) / (depth + 1);
  const auto steps = std::min(static_cast<int>(std::min(twice, twice_most) + 1) / 2, kSteps / 2);
  return before > after ? steps : -steps;
}

// Turns the offsets from pixels into steps.
inline void refine_offsets(Level level, ThisContext& context) {
  fill_pixels(level.candidates, context, [=] FILTERSCOPE_HOST_DEVICE(int column, int y) {
    const int x = column / kCandidates, which = column % kCandidates;
    Candidate near = level.offsets(x, y);
    const bool is_in_cross = which == kInherited || (which < 9 && which % 2 == 1);
    if (is_in_cross) {
      near.cost = sum_of_differences(level.now, level.earlier, x * kBlock, y * kBlock,
                                     near.dx + which % 3 - 1, near.dy + which / 3 - 1);
    }
    return near;
  });
  fill_pixels(level.offsets, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const Candidate* const near = &level.candidates(x * kCandidates + kInherited, y);
    return Candidate{near->dx * kSteps + lowest_step(near[-1].cost, near->cost, near[1].cost),
                     near->dy * kSteps + lowest_step(near[-3].cost, near->cost, near[3].cost)};
  });
}

// Of the four pixels around a point, for Keys's cubic with a = -0.75.
FILTERSCOPE_HOST_DEVICE inline std::array<float, 4> cubic_weights(int step) {
  const float t = 1.0F * step / kSteps, s = 1 - t;
  return {-0.75F * t * s * s, (1.25F * t - 2.25F) * t * t + 1, (1.25F * s - 2.25F) * s * s + 1,
          -0.75F * s * t * t};
}

template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel moved_pixel(View<const Pixel> now, View<const Pixel> earlier,
                                          Candidate offset, int x, int y) {
  const int across = offset.dx & (kSteps - 1), down = offset.dy & (kSteps - 1);
  const int column = x + (offset.dx - across) / kSteps, row = y + (offset.dy - down) / kSteps;
  if (!earlier.contains(column, row)) return now(x, y);
  const Pixel nearest = earlier(column, row);
  if (across + down == 0) return nearest;
  const std::array<float, 4> wide = cubic_weights(across), tall = cubic_weights(down);
  Vector4 sum;
  for (int j = 0; j < 4; ++j) {
    const Pixel* const line = earlier.row(within(row + j - 1, earlier.height));
    for (int i = 0; i < 4; ++i) {
      const Pixel pixel = line[within(column + i - 1, earlier.width)];
      if (pixel.a == 0) return nearest;  // An invisible colour must not spread.
      sum += to_vector(pixel) * (wide[i] * tall[j]);
    }
  }
  return with_colour(nearest, sum.r, sum.g, sum.b);
}

template <AnyPixel Pixel>
void take_luma(View<const Pixel> in, Luma out, ThisContext& context) {
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) -> std::uint8_t {
    const Pixel pixel = in(x, y);
    return pixel.a == 0 ? 0 : (pixel.r + pixel.g + pixel.b) / (3 * Pixel::kLevel);
  });
}

}  // namespace aligning

template <AnyPixel Pixel>
void align_frame(InputView<Pixel> now, InputView<Pixel> earlier, View<Pixel> out,
                 ThisContext& context) {
  using namespace aligning;
  const std::vector<Level> levels = ScratchLayout::apply(
      context, [&](ScratchLayout& layout) { return take_levels(layout, now.size()); });
  take_luma(now, levels[0].now, context);
  take_luma(earlier, levels[0].earlier, context);
  for (std::size_t i = 1; i < levels.size(); ++i) {
    pyramid::halve(levels[i - 1].now, levels[i].now, context);
    pyramid::halve(levels[i - 1].earlier, levels[i].earlier, context);
  }
  View<const Candidate> offsets;
  for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
    find_offsets(*level, offsets, context);
    offsets = level->offsets;
  }
  refine_offsets(levels[0], context);
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    return moved_pixel(now, earlier, offsets(x / kBlock, y / kBlock), x, y);
  });
}

template void align_frame(ConstImageView, ConstImageView, ImageView, ThisContext&);
template void align_frame(ConstDeepView, ConstDeepView, DeepView, ThisContext&);

}  // namespace filterscope
