#pragma once

#include <algorithm>

#include "filterscope/view.hpp"

namespace filterscope {

// A part of a picture, in whole pixels.
struct Crop {
  int x = 0;
  int y = 0;
  Size size;

  bool operator==(const Crop&) const = default;

  // Moved, and if need be shrunk, to lie within a picture. It is never empty.
  Crop within(Size picture) const {
    const Size fitting{std::clamp(size.width, 1, picture.width),
                       std::clamp(size.height, 1, picture.height)};
    return {std::clamp(x, 0, picture.width - fitting.width),
            std::clamp(y, 0, picture.height - fitting.height), fitting};
  }

  // For copying only: its rows are not aligned as a kernel needs them.
  template <typename Pixel>
  View<Pixel> of(View<Pixel> picture) const {
    return {picture.row(y) + x, size.width, size.height, picture.pitch};
  }
};

}  // namespace filterscope
