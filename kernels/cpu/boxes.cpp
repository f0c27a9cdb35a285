// A thread owns bands of rows. It copies a band, and then paints only the tiles that a mark
// touches.
#include "kernels/boxes.hpp"

#include <algorithm>
#include <vector>

#include "kernels/cpu/parallel.hpp"

namespace filterscope {
namespace {

constexpr int kColumns = 16;
constexpr int kRows = 16;

template <AnyPixel Pixel>
void paint_tile(View<Pixel> image, PixelRect tile, std::span<const Mark* const> marks,
                const MarkStyle& style) {
  const auto touches = [&](const Mark* mark) { return style.touches(mark->box, mark->tab, tile); };
  if (std::ranges::none_of(marks, touches)) return;

  Paint columns[kColumns][kRows];
  for (const Mark* mark : marks) {
    if (!touches(mark)) continue;
    for (int x = tile.left; x < tile.right; ++x) {
      paint_column(*mark, style, x, tile.top, columns[x - tile.left]);
    }
  }
  for (int y = tile.top; y < tile.bottom; ++y) {
    for (int x = tile.left; x < tile.right; ++x) {
      image(x, y) = columns[x - tile.left][y - tile.top].over(image(x, y));
    }
  }
}

}  // namespace

template <AnyPixel Pixel>
void boxes(InputView<Pixel> in, View<Pixel> out, const Drawing& drawing, CpuContext& /*context*/) {
  MarkStyle style = drawing.style;
  style.letters = drawing.letters.data();
  style.strip = drawing.strip.data();
  parallel_ranges(ceil_div(out.height, kRows), [&](int begin, int end) {
    std::vector<const Mark*> near;
    for (int top = begin * kRows; top < end * kRows; top += kRows) {
      const int bottom = std::min(top + kRows, out.height);
      for (int y = top; y < bottom; ++y) std::copy_n(in.row(y), in.width, out.row(y));

      const PixelRect band = PixelRect::of(0, top, out.width, bottom);
      near.clear();
      for (const Mark& mark : drawing.marks) {
        if (style.touches(mark.box, mark.tab, band)) near.push_back(&mark);
      }
      for (int left = 0; left < out.width; left += kColumns) {
        paint_tile(out, PixelRect::of(left, top, std::min(left + kColumns, out.width), bottom),
                   near, style);
      }
    }
  });
}

template void boxes(ConstImageView, ImageView, const Drawing&, CpuContext&);
template void boxes(ConstDeepView, DeepView, const Drawing&, CpuContext&);

}  // namespace filterscope
