// The one place that spreads CPU work over threads.
#pragma once

#include <functional>

#include "core/view.hpp"

namespace filterscope {

// Calls `work(begin, end)` on disjoint ranges that cover 0..count-1, on all cores, and waits.
void parallel_ranges(int count, const std::function<void(int begin, int end)>& work);

// Sets each pixel of `out` to `pixel_at(x, y)`.
template <typename PixelAt>
void fill_pixels(ImageView out, const PixelAt& pixel_at) {
  parallel_ranges(out.height, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      Rgba* const row = out.row(y);
      for (int x = 0, width = out.width; x < width; ++x) row[x] = pixel_at(x, y);
    }
  });
}

}  // namespace filterscope
