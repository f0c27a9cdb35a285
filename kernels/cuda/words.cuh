// Pixels as 32-bit words with red in the low byte, which is how the fast kernels read them.
#pragma once

#include "kernels/pixel_math.hpp"

namespace filterscope {

inline View<const unsigned> as_words(ConstImageView view) {
  return {reinterpret_cast<const unsigned*>(view.data), view.width, view.height, view.pitch};
}

inline View<unsigned> as_words(ImageView view) {
  return {reinterpret_cast<unsigned*>(view.data), view.width, view.height, view.pitch};
}

__device__ inline unsigned to_word(Rgba pixel) {
  return pixel.r | pixel.g << 8 | pixel.b << 16 | pixel.a << 24;
}

__device__ inline Rgba from_word(unsigned word) {
  const auto byte = [word](int i) { return static_cast<std::uint8_t>(word >> 8 * i); };
  return {byte(0), byte(1), byte(2), byte(3)};
}

// Four pixels in one 16-byte read.
__device__ inline uint4 load_four(const unsigned* aligned) {
  return __ldg(reinterpret_cast<const uint4*>(aligned));
}

// Four pixels from x, which is a multiple of four. `fold` brings a column back into the row.
template <typename Fold>
__device__ uint4 load_four(const unsigned* row, int x, int width, Fold fold) {
  if (x >= 0 && x + 4 <= width) return load_four(row + x);
  return {__ldg(row + fold(x, width)), __ldg(row + fold(x + 1, width)),
          __ldg(row + fold(x + 2, width)), __ldg(row + fold(x + 3, width))};
}

}  // namespace filterscope
