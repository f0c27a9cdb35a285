// Prepares an earlier frame for averaging with the present one.
//
// A patch is too small to tell a change of a few levels from noise, so a faint moving thing would
// leave a ghost, and a change of exposure would lag. A wider mean can tell. The widest is the
// change of light, which is undone; where a narrower one departs from it, something has moved.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "filterscope/context.hpp"

namespace filterscope {

// Writes `earlier` in the light of `now`, but `now` itself where the two differ by more than
// `motion` levels.
template <AnyPixel Pixel>
void match_frame(InputView<Pixel> now, InputView<Pixel> earlier, float motion, View<Pixel> out,
                 CpuContext& context);
template <AnyPixel Pixel>
void match_frame(InputView<Pixel> now, InputView<Pixel> earlier, float motion, View<Pixel> out,
                 CudaContext& context);

namespace matching {

inline constexpr int kCell = 8;  // Pixels a side.
inline constexpr int kNear = 1;  // The two means' radii, in cells.
inline constexpr int kWide = 4;

inline Size cells_in(Size size) {
  return {ceil_div(size.width, kCell), ceil_div(size.height, kCell)};
}

struct alignas(16) Change {
  int r = 0, g = 0, b = 0;
};

struct alignas(16) CellMatch {
  int r, g, b;  // The change of light.
  bool has_moved;
};

// Summed over a cell.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Change change_in(View<const Pixel> now, View<const Pixel> earlier, int x,
                                         int y) {
  const auto visible = [](Pixel pixel) { return pixel.a == 0 ? Pixel{} : pixel; };
  Change sum;
  for (int j = 0; j < kCell; ++j) {
    const int v = std::min(y * kCell + j, now.height - 1);
    for (int i = 0; i < kCell; ++i) {
      const int u = std::min(x * kCell + i, now.width - 1);
      const Pixel is = visible(now(u, v));
      const Pixel was = visible(earlier(u, v));
      sum.r += is.r - was.r, sum.g += is.g - was.g, sum.b += is.b - was.b;
    }
  }
  return sum;
}

// The mean around a cell, in 64ths of a step.
template <int kRadius>
FILTERSCOPE_HOST_DEVICE Change change_around(View<const Change> changes, int x, int y) {
  constexpr int kCount = (2 * kRadius + 1) * (2 * kRadius + 1);
  Change sum;
  for (int j = -kRadius; j <= kRadius; ++j) {
    const Change* const row = changes.row(std::clamp(y + j, 0, changes.height - 1));
    for (int i = -kRadius; i <= kRadius; ++i) {
      const Change cell = row[std::clamp(x + i, 0, changes.width - 1)];
      sum.r += cell.r, sum.g += cell.g, sum.b += cell.b;
    }
  }
  return {sum.r / kCount, sum.g / kCount, sum.b / kCount};
}

FILTERSCOPE_HOST_DEVICE inline CellMatch match_cell(View<const Change> changes, int x, int y,
                                                    float motion) {
  constexpr int kLevel = kCell * kCell;
  const Change near = change_around<kNear>(changes, x, y);
  const Change wide = change_around<kWide>(changes, x, y);
  const auto square = [](std::int64_t value) { return value * value; };
  const auto level = [](int sum) { return static_cast<int>(lrintf(1.0F * sum / kLevel)); };
  return {level(wide.r), level(wide.g), level(wide.b),
          square(near.r - wide.r) + square(near.g - wide.g) + square(near.b - wide.b) >
              3 * square(lrintf(motion * kLevel))};
}

template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel matched_pixel(View<const Pixel> now, View<const Pixel> earlier,
                                            View<const CellMatch> matches, int x, int y) {
  const CellMatch match = matches(x / kCell, y / kCell);
  if (match.has_moved) return now(x, y);
  const Pixel was = earlier(x, y);
  const auto level = [](int value) {
    return static_cast<typename Pixel::Sample>(std::clamp(value, 0, int{Pixel::kMax}));
  };
  return {level(was.r + match.r), level(was.g + match.g), level(was.b + match.b), was.a};
}

}  // namespace matching
}  // namespace filterscope
