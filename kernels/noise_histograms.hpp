// Gathers the evidence from which noise_estimate.hpp judges a picture's noise.
//
// Squares of 8x8 cells are spread evenly over the picture, with cells of 1, 2 and 4 pixels a side.
// Each takes a DCT, and votes for the energy that it finds in a ring of frequencies.
#pragma once

#include <algorithm>
#include <bit>

#include "filterscope/context.hpp"
#include "kernels/noise_spectrum.hpp"
#include "kernels/opponent.hpp"

namespace filterscope {

// Votes for the mean square of some coefficients. White noise gives its variance, at any scale.
struct EnergyHistogram {
  static constexpr int kBins = 192;
  // A float's top bits are its logarithm, with eight steps to a doubling. Bin 0 is at 1/64.
  static constexpr int kShift = 20;
  static constexpr int kFirst = (127 - 6) << 3;

  int counts[kBins];

  FILTERSCOPE_HOST_DEVICE int& count_of(float energy) {
    return counts[std::clamp((std::bit_cast<int>(energy) >> kShift) - kFirst, 0, kBins - 1)];
  }
  static float start_of(int bin) { return std::bit_cast<float>((bin + kFirst) << kShift); }
};

struct NoiseHistograms {
  // Coefficients of each channel in the outer ring, which makes band 0 at the finest scale, and in
  // the middle ring, which makes another band at each scale.
  static constexpr int kOuterRing = 42;
  static constexpr int kMiddleRing = 14;
  static constexpr int kScales = NoiseSpectrum::kBands - 1;
  static constexpr int kFineBands = 2;

  template <int kCount>
  struct Bands {
    EnergyHistogram luma[kCount];
    EnergyHistogram chroma[kCount];
  };

  Bands<NoiseSpectrum::kBands> all;
  Bands<kFineBands> by_level[LevelGains::kCount];
  // The last band's chroma, less what follows the luma's pattern, as shading and edges do.
  EnergyHistogram unrelated_chroma;
  // Of the smallest squares, those that cast no other vote because they have no noise at all,
  int flat;
  int drawn;  // and because they have strong detail on a noiseless ground, as lettering has.
};

// If `earlier` is not empty, this samples the change since then, in which white noise has the same
// strength as in one frame. `histograms` is where the kernel runs, and need not be cleared.
template <AnyPixel Pixel>
void sample_noise(View<const Pixel> in, InputView<Pixel> earlier, NoiseHistograms* histograms,
                  CpuContext& context);
template <AnyPixel Pixel>
void sample_noise(View<const Pixel> in, InputView<Pixel> earlier, NoiseHistograms* histograms,
                  CudaContext& context);

namespace noise_sampling {

inline constexpr int kSide = 8;         // Cells along a square.
inline constexpr int kMostAcross = 32;  // Squares along the picture, at each scale.

FILTERSCOPE_HOST_DEVICE inline Size squares_in(Size picture, int scale) {
  const auto along = [&](int length) { return std::min(length / (kSide << scale), +kMostAcross); };
  return {along(picture.width), along(picture.height)};
}

// Where square `i` of `count` starts.
FILTERSCOPE_HOST_DEVICE inline int start_of(int i, int count, int length, int scale) {
  return (2 * i + 1) * length / (2 * count) - (kSide << scale) / 2;
}

struct Square {
  float channels[3][kSide][kSide];  // Opponent colours, and then their DCTs.
  float brightness[kSide][kSide];
  // How many of three samples are clipped; a great many if the pixel is invisible.
  int clipped[kSide][kSide];
  bool repeats[kSide][kSide];  // A pixel a few steps away has exactly the same colour.

  template <int kScale, AnyPixel Pixel>
  FILTERSCOPE_HOST_DEVICE void read_cell(View<const Pixel> in, View<const Pixel> earlier, int left,
                                         int top, int x, int y) {
    constexpr int kCell = 1 << kScale;
    left += x * kCell, top += y * kCell;
    const auto is_clipped = [](int sample) { return sample == 0 || sample == Pixel::kMax ? 1 : 0; };
    const Pixel first = in(left, top);
    clipped[y][x] = first.a == 0 ? 3 * kSide * kSide
                                 : is_clipped(first.r) + is_clipped(first.g) + is_clipped(first.b);
    repeats[y][x] = first == in(left + (x < kSide / 2 ? 3 : -3), top + (y < kSide / 2 ? 2 : -2));
    brightness[y][x] = opponent::brightness(opponent::from_pixel(first));
    const auto sum_of = [&](View<const Pixel> picture) {
      Vector4 sum;
      for (int i = 0; i < kCell * kCell; ++i)
        sum += opponent::from_pixel(picture(left + i % kCell, top + i / kCell));
      return sum * (1.0F / kCell);
    };
    Vector4 cell = sum_of(in);
    if (earlier.data != nullptr) cell = (cell - sum_of(earlier)) * 0.70710678F;
    channels[0][y][x] = cell.r, channels[1][y][x] = cell.g, channels[2][y][x] = cell.b;
  }
};

struct Ring {
  float luma = 0, red = 0, green = 0;  // Sums of squares,
  float red_luma = 0, green_luma = 0;  // and of products.

  FILTERSCOPE_HOST_DEVICE void add(float l, float r, float g) {
    luma += l * l, red += r * r, green += g * g;
    red_luma += r * l, green_luma += g * l;
  }
  FILTERSCOPE_HOST_DEVICE float chroma() const { return red + green; }
  FILTERSCOPE_HOST_DEVICE float unrelated_chroma() const {
    return chroma() - (red_luma * red_luma + green_luma * green_luma) / (luma + 1e-6F);
  }
};

// Calls `count(int& votes)` for each vote of a square whose DCTs have been taken.
template <typename Count>
FILTERSCOPE_HOST_DEVICE void vote(const Square& square, int scale, NoiseHistograms& histograms,
                                  const Count& count) {
  constexpr float kNone = 0.01F;  // An energy that is only the rounding of floats.
  constexpr float kStrong = 100;  // Noise with this variance seldom repeats a colour.
  Ring outer, middle;
  float level = 0;
  int clipped = 0, repeats = 0;
  for (int v = 0; v < kSide; ++v) {
    for (int u = 0; u < kSide; ++u) {
      level += square.brightness[v][u] * (1.0F / (kSide * kSide));
      clipped += square.clipped[v][u];
      repeats += square.repeats[v][u] ? 1 : 0;
      const float l = square.channels[0][v][u], r = square.channels[1][v][u];
      const float g = square.channels[2][v][u];
      const int radius_squared = u * u + v * v;
      if (radius_squared > 21) outer.add(l, r, g);
      if (radius_squared > 6 && radius_squared <= 21) middle.add(l, r, g);
    }
  }
  const float energy = outer.luma + outer.chroma() + middle.luma + middle.chroma();
  const bool is_drawn =
      6 * repeats > kSide * kSide &&
      energy > kStrong * (NoiseHistograms::kOuterRing + NoiseHistograms::kMiddleRing);
  if (energy < kNone || is_drawn) {
    if (scale == 0) count(is_drawn ? histograms.drawn : histograms.flat);
    return;
  }
  if (clipped > kSide * kSide) return;
  const auto vote_for = [&](auto& bands, int band, const Ring& ring, int coefficients) {
    count(bands.luma[band].count_of(ring.luma / coefficients));
    count(bands.chroma[band].count_of(ring.chroma() / (2 * coefficients)));
  };
  vote_for(histograms.all, scale + 1, middle, NoiseHistograms::kMiddleRing);
  if (scale == NoiseHistograms::kScales - 1) {
    constexpr int kLeft = 2 * (NoiseHistograms::kMiddleRing - 1);
    count(histograms.unrelated_chroma.count_of(middle.unrelated_chroma() / kLeft));
  }
  if (scale != 0) return;
  auto& at_level = histograms.by_level[lrintf(LevelGains::position(level))];
  vote_for(histograms.all, 0, outer, NoiseHistograms::kOuterRing);
  vote_for(at_level, 0, outer, NoiseHistograms::kOuterRing);
  vote_for(at_level, 1, middle, NoiseHistograms::kMiddleRing);
}

}  // namespace noise_sampling
}  // namespace filterscope
