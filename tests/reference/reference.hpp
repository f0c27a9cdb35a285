// The filters' definitions in float64, written for clarity. They share no code with the kernels.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/image.hpp"
#include "filterscope/blur.hpp"
#include "filterscope/nlm.hpp"

namespace filterscope::reference {

using ExactPixel = std::array<double, 4>;  // R, G, B and A, unrounded.

// Reads pixels of either depth as levels, from 0 to 255.
class LevelView {
 public:
  template <typename Pixel>
  LevelView(View<Pixel> view) : width(view.width), height(view.height), bytes_(bytes_of(view)) {}
  LevelView(const Image& image)
      : width(image.size().width), height(image.size().height), bytes_(image.bytes()) {}

  Size size() const { return {width, height}; }
  ExactPixel operator()(int x, int y) const {
    const auto read = [&]<typename Pixel>(Pixel) {
      const Pixel p = reinterpret_cast<const Pixel*>(bytes_.row(y))[x];
      constexpr double kLevel = Pixel::kLevel;
      return ExactPixel{p.r / kLevel, p.g / kLevel, p.b / kLevel, p.a / kLevel};
    };
    return bytes_.width == width * int{sizeof(Rgba)} ? read(Rgba{}) : read(Rgba16{});
  }

  int width, height;

 private:
  ConstByteView bytes_;
};

class ExactImage {
 public:
  explicit ExactImage(Size size) : size_(size), pixels_(size.width * size.height) {}
  explicit ExactImage(LevelView image);

  Size size() const { return size_; }
  ExactPixel& operator()(int x, int y) { return pixels_[y * size_.width + x]; }
  const ExactPixel& operator()(int x, int y) const { return pixels_[y * size_.width + x]; }

 private:
  Size size_;
  std::vector<ExactPixel> pixels_;
};

template <typename PixelAt>
ExactImage exact_image(Size size, const PixelAt& pixel_at) {
  ExactImage image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image(x, y) = pixel_at(x, y);
  }
  return image;
}

inline ExactPixel exact(Rgba p) {
  return {1.0 * p.r, 1.0 * p.g, 1.0 * p.b, 1.0 * p.a};
}

// Mirrors an index into 0..size-1 without repeating the edge, as often as it takes.
inline int reflect(int i, int size) {
  if (size == 1) return 0;
  while (i < 0 || i >= size) i = i < 0 ? -i : 2 * (size - 1) - i;
  return i;
}

// Applies each pass in turn. Where the result is invisible its colour is NaN: any will do.
ExactImage blur(LevelView in, const BlurParams& params);

ExactPixel nlm_pixel(LevelView in, int x, int y, const NlmParams& params,
                     const std::vector<LevelView>& earlier = {});
ExactImage nlm(LevelView in, const NlmParams& params, const std::vector<LevelView>& earlier = {});

struct WorstPixel {
  double error = 0;  // Levels.
  std::string description;
};

WorstPixel worst_pixel(LevelView actual, const ExactImage& expected);

}  // namespace filterscope::reference
