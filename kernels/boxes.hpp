// Draws labelled boxes. Each pixel asks which marks cover it, so no two threads write one pixel and
// the order of the marks decides what is on top, the same on each back end.
#pragma once

#include <algorithm>
#include <cstdint>

#include "filterscope/context.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

// Whole pixels, without its right and bottom edges.
struct alignas(8) PixelRect {
  std::int16_t left = 0, top = 0, right = 0, bottom = 0;

  FILTERSCOPE_HOST_DEVICE bool meets(PixelRect other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
  FILTERSCOPE_HOST_DEVICE bool holds(PixelRect other) const {
    return left <= other.left && other.right <= right && top <= other.top && other.bottom <= bottom;
  }
  FILTERSCOPE_HOST_DEVICE PixelRect grown(int by) const {
    return of(left - by, top - by, right + by, bottom + by);
  }
  FILTERSCOPE_HOST_DEVICE static PixelRect of(int left, int top, int right, int bottom) {
    return {static_cast<std::int16_t>(left), static_cast<std::int16_t>(top),
            static_cast<std::int16_t>(right), static_cast<std::int16_t>(bottom)};
  }
  bool operator==(const PixelRect&) const = default;
};

// A run of columns in the strip that holds the pictures of all letters.
struct alignas(8) Letter {
  int first_column = 0;
  int width = 0;
};

struct LetterRun {
  int first = 0;
  int count = 0;
};

// One box with its label. A part that is absent is a default rectangle.
struct alignas(8) Mark {
  PixelRect box;
  PixelRect tab;
  Rgba colour;
  Rgba ink;
  LetterRun name;  // Marks of one class share it.
  // What follows the name, from the lowest four bits up to the first that are 0. Each is the number
  // of a letter from 1 to 15, where the digits are kept.
  std::uint64_t figures = 0;
};

// Its tables are where the kernel runs.
struct MarkStyle {
  int thickness = 2;                    // Pixels, inward from the box's edge.
  float fill = 0;                       // The opacity of a box's inside.
  int indent = 0;                       // From a tab's left edge to its first letter.
  int line_height = 0;                  // Of the strip, and of a tab that is not cut off.
  const Letter* letters = nullptr;      // Of all labels, end to end.
  const std::uint8_t* strip = nullptr;  // Coverage from 0 to 255, one column after another.

  FILTERSCOPE_HOST_DEVICE bool touches(PixelRect box, PixelRect tab, PixelRect tile) const {
    return tab.meets(tile) || (box.meets(tile) && (fill > 0 || !box.holds(tile.grown(thickness))));
  }
};

// The paint on one pixel so far. It is rounded only once, however many layers there are.
struct Paint {
  float r = 0, g = 0, b = 0;  // Levels, multiplied by their opacity.
  float clear = 1;            // How much of the picture shows through.

  Paint() = default;
  FILTERSCOPE_HOST_DEVICE explicit Paint(Rgba solid)
      : r(solid.r), g(solid.g), b(solid.b), clear(0) {}

  FILTERSCOPE_HOST_DEVICE void add(const Paint& colour, float opacity) {
    r += (colour.r - r) * opacity;
    g += (colour.g - g) * opacity;
    b += (colour.b - b) * opacity;
    clear -= clear * opacity;
  }

  template <AnyPixel Pixel>
  FILTERSCOPE_HOST_DEVICE Pixel over(Pixel pixel) const {
    if (clear == 1) return pixel;
    const float behind = clear * pixel.a * (1.0F / Pixel::kMax);
    const float alpha = 1 - clear + behind;
    const float scale = 1 / alpha;
    const auto mixed = [&](float paint, float sample) {
      return to_sample<Pixel>((paint * Pixel::kLevel + behind * sample) * scale);
    };
    return {mixed(r, pixel.r), mixed(g, pixel.g), mixed(b, pixel.b),
            to_sample<Pixel>(Pixel::kMax * alpha)};
  }
};

// The coverage of a tab's text down the column x, or null where there is no letter.
FILTERSCOPE_HOST_DEVICE inline const std::uint8_t* text_column(const Mark& mark,
                                                               const MarkStyle& style, int x) {
  x -= mark.tab.left + style.indent;
  std::uint64_t figures = mark.figures;
  for (int i = 0; x >= 0 && (i < mark.name.count || figures != 0); ++i) {
    const bool in_name = i < mark.name.count;
    const Letter letter = style.letters[in_name ? mark.name.first + i : figures & 15];
    if (x < letter.width) return style.strip + (letter.first_column + x) * style.line_height;
    x -= letter.width;
    if (!in_name) figures >>= 4;
  }
  return nullptr;
}

// Paints a mark on a column of pixels that starts at (x, top).
template <int kRows>
FILTERSCOPE_HOST_DEVICE void paint_column(const Mark& mark, const MarkStyle& style, int x, int top,
                                          Paint (&column)[kRows]) {
  // A bit for each of the column's pixels that a rectangle covers.
  const auto rows_in = [=](PixelRect rect, int inset = 0) {
    const auto above = [=](int y) { return (1U << std::min(std::max(y - top, 0), kRows)) - 1; };
    const bool has_column = x >= rect.left + inset && x < rect.right - inset;
    return has_column ? above(rect.bottom - inset) & ~above(rect.top + inset) : 0;
  };
  const unsigned inside = rows_in(mark.box, style.thickness);
  const unsigned tab = rows_in(mark.tab);
  const unsigned solid = (rows_in(mark.box) & ~inside) | tab;
  const Paint colour(mark.colour);
  for (int i = 0; i < kRows && style.fill > 0; ++i) {
    if ((inside >> i & 1) != 0) column[i].add(colour, style.fill);
  }
  for (int i = 0; i < kRows; ++i) {
    if ((solid >> i & 1) != 0) column[i] = colour;
  }
  const std::uint8_t* const text = tab != 0 ? text_column(mark, style, x) : nullptr;
  if (text == nullptr) return;
  const Paint ink(mark.ink);
  for (int i = 0; i < kRows; ++i) {
    if ((tab >> i & 1) != 0) column[i].add(ink, text[top + i - mark.tab.top] * (1.0F / 255));
  }
}

// All that is drawn on one frame, on the host. Later marks lie on top.
struct Drawing {
  std::span<const Mark> marks;
  std::span<const Letter> letters;
  std::span<const std::uint8_t> strip;
  MarkStyle style;  // The kernel fills in its tables.
};

template <AnyPixel Pixel>
void boxes(InputView<Pixel> in, View<Pixel> out, const Drawing& drawing, CpuContext& context);
template <AnyPixel Pixel>
void boxes(InputView<Pixel> in, View<Pixel> out, const Drawing& drawing, CudaContext& context);

}  // namespace filterscope
