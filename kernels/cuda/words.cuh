// Pixels as 32-bit words with red in the low bits, which is how the fast kernels read them.
#pragma once

#include "kernels/pixel_math.hpp"

namespace filterscope {

// A deep pixel has red and green in its first word, and blue and alpha in its second.
template <AnyPixel Pixel>
using Word = std::conditional_t<kIsDeep<Pixel>, uint2, unsigned>;

template <AnyPixel Pixel>
View<const Word<Pixel>> as_words(View<const Pixel> view) {
  return {reinterpret_cast<const Word<Pixel>*>(view.data), view.width, view.height, view.pitch};
}

template <AnyPixel Pixel>
View<Word<Pixel>> as_words(View<Pixel> view) {
  return {reinterpret_cast<Word<Pixel>*>(view.data), view.width, view.height, view.pitch};
}

__device__ inline uint2 to_word(Rgba16 pixel) {
  return {pixel.r | unsigned{pixel.g} << 16, pixel.b | unsigned{pixel.a} << 16};
}

__device__ inline Rgba16 from_word(uint2 words) {
  const auto half = [](unsigned bits) { return static_cast<std::uint16_t>(bits); };
  return {half(words.x), half(words.x >> 16), half(words.y), half(words.y >> 16)};
}

__device__ inline unsigned to_word(Rgba pixel) {
  return pixel.r | pixel.g << 8 | pixel.b << 16 | pixel.a << 24;
}

__device__ inline Rgba from_word(unsigned word) {
  const auto byte = [word](int i) { return static_cast<std::uint8_t>(word >> 8 * i); };
  return {byte(0), byte(1), byte(2), byte(3)};
}

// One channel of two deep pixels, side by side in one word.
__device__ inline unsigned channel_pair(uint2 first, uint2 second, int channel) {
  const unsigned halves = channel % 2 == 0 ? 0x5410 : 0x7632;
  return channel < 2 ? __byte_perm(first.x, second.x, halves)
                     : __byte_perm(first.y, second.y, halves);
}

// Two pixels in one write.
__device__ inline void store_two(unsigned* aligned, unsigned first, unsigned second) {
  *reinterpret_cast<uint2*>(aligned) = {first, second};
}
__device__ inline void store_two(uint2* aligned, uint2 first, uint2 second) {
  *reinterpret_cast<uint4*>(aligned) = {first.x, first.y, second.x, second.y};
}

// Four pixels in one 16-byte read.
__device__ inline uint4 load_four(const unsigned* aligned) {
  return __ldg(reinterpret_cast<const uint4*>(aligned));
}

struct alignas(16) FourDeep {
  uint2 x, y, z, w;
};

__device__ inline FourDeep load_four(const uint2* aligned) {
  const uint4 first = __ldg(reinterpret_cast<const uint4*>(aligned));
  const uint4 second = __ldg(reinterpret_cast<const uint4*>(aligned + 2));
  return {{first.x, first.y}, {first.z, first.w}, {second.x, second.y}, {second.z, second.w}};
}

template <typename PixelWord>
using Four = std::conditional_t<std::same_as<PixelWord, uint2>, FourDeep, uint4>;

// Four pixels from x, which is a multiple of four. `fold` brings a column back into the row.
template <typename PixelWord, typename Fold>
__device__ Four<PixelWord> load_four(const PixelWord* row, int x, int width, Fold fold) {
  if (x >= 0 && x + 4 <= width) return load_four(row + x);
  return {__ldg(row + fold(x, width)), __ldg(row + fold(x + 1, width)),
          __ldg(row + fold(x + 2, width)), __ldg(row + fold(x + 3, width))};
}

}  // namespace filterscope
