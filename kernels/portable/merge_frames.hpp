// The first pass of denoise(): a weighted mean of the present frame and the earlier ones.
//
// If two frames differ by less than their noise explains, they share some of it, as in a compressed
// clip or a repeated frame, and their mean has more left. If they differ by more, they show
// different things, and the earlier one counts for less. Means of a few pixels have less noise, and
// so reveal a fainter difference.
#pragma once

#include "kernels/denoise.hpp"
#include "kernels/opponent.hpp"
#include "kernels/patch_groups.hpp"
#include "kernels/scratch_layout.hpp"

namespace filterscope::merging {

inline constexpr int kCell = 4;  // Pixels a side. Frames are compared over 3x3 cells.
inline constexpr int kFrames = DenoiseParams::kMaxHistory;
// Cells. The mean over this reach is taken from the present frame, so that a change of light does
// not lag, and a faint moving thing leaves no ghost.
inline constexpr int kLightRadius = 2;
inline constexpr int kNeighbourRadius = 3;

// The mean squares of the difference between two frames.
struct alignas(16) Energies {
  float pixels = 0;  // In all channels.
  float luma = 0;
  float luma_quads = 0;  // Of the means of 2x2 pixels.
  float cells = 0;       // Of the means of cells, in all channels.
};

// Noise alone seldom exceeds its mean energies by more than these factors.
inline constexpr Energies kChance{1.15F, 1.1F, 1.2F, 1.4F};
inline constexpr float kStrictness = 30;

inline Energies energies_of(const NoiseSpectrum& noise) {
  constexpr float kFaint = 0.1F;  // The rounding of a clean picture's samples.
  const auto variances = [&](int side) {
    return std::pair(variance_of_mean(noise.luma, side) + kFaint,
                     variance_of_mean(noise.chroma, side) + kFaint);
  };
  const auto [luma, chroma] = variances(1);
  const auto [cell_luma, cell_chroma] = variances(kCell);
  return {2 * (luma + 2 * chroma), 2 * luma, 2 * variances(2).first,
          2 * (cell_luma + 2 * cell_chroma)};
}

template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Vector4 cell_colour(View<const Pixel> in, int column, int row) {
  Vector4 sum;
  for (int i = 0; i < kCell * kCell; ++i) {
    sum += opponent::from_pixel(in(std::min(column * kCell + i % kCell, in.width - 1),
                                   std::min(row * kCell + i / kCell, in.height - 1)));
  }
  return sum * (1.0F / (kCell * kCell));
}

// The mean change over a cell, and in the fourth channel the factor of its noise's variance.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Vector4 change_in(View<const Pixel> now, View<const Pixel> earlier,
                                          const LevelGains& by_level, int column, int row) {
  const Vector4 is = cell_colour(now, column, row);
  Vector4 change = is - cell_colour(earlier, column, row);
  const float gain = by_level.at(opponent::brightness(is));
  change.a = gain * gain;
  return change;
}

// Returns the energies of what the change of `light` leaves, over those that the noise explains.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Energies compare_cell(View<const Pixel> now, View<const Pixel> earlier,
                                              Vector4 light, Energies noise, int column, int row) {
  const auto square = [](Vector4 v) { return v.r * v.r + v.g * v.g + v.b * v.b; };
  Energies found;
  Vector4 cell;
  for (int quad = 0; quad < 4; ++quad) {
    Vector4 sum;
    for (int i = 0; i < 4; ++i) {
      const int x = std::min(column * kCell + quad % 2 * 2 + i % 2, now.width - 1);
      const int y = std::min(row * kCell + quad / 2 * 2 + i / 2, now.height - 1);
      const Vector4 change =
          opponent::from_pixel(earlier(x, y)) + light - opponent::from_pixel(now(x, y));
      found.pixels += square(change) / 16, found.luma += change.r * change.r / 16;
      sum += change;
    }
    found.luma_quads += sum.r * sum.r / 64;
    cell += sum;
  }
  const float scale = 1 / light.a;
  return {found.pixels * scale / noise.pixels, found.luma * scale / noise.luma,
          found.luma_quads * scale / noise.luma_quads, square(cell) / 256 * scale / noise.cells};
}

struct alignas(8) Likeness {
  float weight;  // Beside the present frame's 1.
  float shared;  // The correlation of the two frames' noise.
};

FILTERSCOPE_HOST_DEVICE inline Likeness likeness_at(View<const Energies> energies, int x, int y) {
  Energies sum;
  const float share = 1.0F / for_each_near(energies.size(), x, y, 1, [&](int column, int row) {
                        const Energies cell = energies(column, row);
                        sum.pixels += cell.pixels, sum.luma += cell.luma;
                        sum.luma_quads += cell.luma_quads, sum.cells += cell.cells;
                      });
  const auto excess = [&](float total, float chance) {
    return std::max(total * share - chance, 0.0F);
  };
  // Each is weighted by about the part of the noise's energy that it sees.
  const float mismatch =
      excess(sum.pixels, kChance.pixels) + excess(sum.luma, kChance.luma) * 0.33F +
      excess(sum.luma_quads, kChance.luma_quads) * 0.1F + excess(sum.cells, kChance.cells) * 0.1F;
  const float fresh = std::min(sum.pixels * share * kChance.pixels, 1.0F);
  const float doubt = kStrictness * mismatch;
  return {fresh / (1 + doubt + doubt * doubt), 1 - fresh};
}

// A cell among many that do not match has matched by chance, as some do at a cut.
FILTERSCOPE_HOST_DEVICE inline Likeness with_neighbours(View<const Likeness> likenesses, int x,
                                                        int y) {
  float sum = 0;
  const int count =
      for_each_near(likenesses.size(), x, y, kNeighbourRadius,
                    [&](int column, int row) { sum += likenesses(column, row).weight; });
  const auto [weight, shared] = likenesses(x, y);
  return {weight * sum / count, shared};
}

struct Plan {
  View<Vector4> changes;
  View<Energies> energies;
  View<Likeness> local;
  View<Vector4> lights[kFrames];  // The changes' local means.
  View<Likeness> likenesses[kFrames];

  static Plan take(ScratchLayout& layout, Size picture) {
    const Size cells{ceil_div(picture.width, kCell), ceil_div(picture.height, kCell)};
    Plan plan{layout.take<Vector4>(cells), layout.take<Energies>(cells),
              layout.take<Likeness>(cells)};
    for (View<Vector4>& light : plan.lights) light = layout.take<Vector4>(cells);
    for (View<Likeness>& likeness : plan.likenesses) likeness = layout.take<Likeness>(cells);
    return plan;
  }
};

template <AnyPixel Pixel>
struct Frames {
  View<const Pixel> now;
  View<const Pixel> earlier[kFrames];
  int count;
};

// The mean, and in its fourth channel its variance over that of one frame.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Vector4 merged_pixel(const Frames<Pixel>& frames, const Plan& plan, int x,
                                             int y) {
  Vector4 sum = opponent::from_pixel(frames.now(x, y));
  // An earlier frame's noise is a part of the present one's, and a fresh part.
  float total = 1, present_noise = 1, fresh_variance = 0;
  for (int i = 0; i < kFrames; ++i) {
    if (i >= frames.count) continue;
    const auto [weight, shared] = plan.likenesses[i](x / kCell, y / kCell);
    const Vector4 light = plan.lights[i](x / kCell, y / kCell);
    sum += (opponent::from_pixel(frames.earlier[i](x, y)) + light) * weight;
    total += weight;
    present_noise += weight * shared;
    fresh_variance += weight * weight * (1 - shared * shared);
  }
  sum.a = (present_noise * present_noise + fresh_variance) / total;
  return sum * (1 / total);
}

using patch_groups::Position;

// The visible pixel that stands in for one: itself, or its mirror image in a nearby outline. A step
// to black there would disturb the filtering of the visible side.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Position stand_in(View<const Pixel> in, int x, int y) {
  constexpr int kReach = 12;
  const auto is_visible = [&](Position at) {
    return in.contains(at.x, at.y) && in(at.x, at.y).a != 0;
  };
  if (is_visible({x, y})) return {x, y};
  for (int distance = 1; distance <= kReach; ++distance) {
    for (int side = 0; side < 4; ++side) {
      const int dx = side < 2 ? 2 * side - 1 : 0, dy = side < 2 ? 0 : 2 * side - 5;
      const Position nearest{x + distance * dx, y + distance * dy};
      if (!is_visible(nearest)) continue;
      const Position mirrored{nearest.x + (distance - 1) * dx, nearest.y + (distance - 1) * dy};
      return is_visible(mirrored) ? mirrored : nearest;
    }
  }
  return {x, y};
}

// `out` gets opponent colours, and in its fourth channel the factor of the noise's variance. If it
// is larger than the frames, they are mirrored.
template <AnyPixel Pixel>
void merge_frames(Frames<Pixel> frames, const NoiseSpectrum& noise, Plan plan, View<Vector4> out,
                  ThisContext& context) {
  const Energies explained = energies_of(noise);
  const LevelGains by_level = noise.by_level;
  for (int i = 0; i < frames.count; ++i) {
    const View<const Pixel> now = frames.now, earlier = frames.earlier[i];
    const View<Energies> energies = plan.energies;
    const View<Vector4> changes = plan.changes, lights = plan.lights[i];
    fill_pixels(changes, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
      return change_in(now, earlier, by_level, x, y);
    });
    fill_pixels(lights, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
      Vector4 sum;
      const int count = for_each_near(changes.size(), x, y, kLightRadius,
                                      [&](int column, int row) { sum += changes(column, row); });
      return sum * (1.0F / count);
    });
    fill_pixels(energies, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
      return compare_cell(now, earlier, lights(x, y), explained, x, y);
    });
    const View<Likeness> local = plan.local;
    fill_pixels(local, context,
                [=] FILTERSCOPE_HOST_DEVICE(int x, int y) { return likeness_at(energies, x, y); });
    fill_pixels(plan.likenesses[i], context,
                [=] FILTERSCOPE_HOST_DEVICE(int x, int y) { return with_neighbours(local, x, y); });
  }
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const Position from =
        stand_in(frames.now, mirror(x, frames.now.width), mirror(y, frames.now.height));
    Vector4 mean = merged_pixel(frames, plan, from.x, from.y);
    const float gain = by_level.at(opponent::brightness(mean));
    mean.a *= gain * gain;
    return mean;
  });
}

}  // namespace filterscope::merging
