// The filters' definitions in float64, written for clarity. They share no code with the kernels.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/image.hpp"
#include "kernels/blur.hpp"
#include "kernels/nlm.hpp"

namespace filterscope::reference {

using ExactPixel = std::array<double, 4>;  // R, G, B and A, unrounded.

class ExactImage {
 public:
  explicit ExactImage(Size size) : size_(size), pixels_(size.width * size.height) {}
  explicit ExactImage(ConstImageView image);

  Size size() const { return size_; }
  ExactPixel& operator()(int x, int y) { return pixels_[y * size_.width + x]; }
  const ExactPixel& operator()(int x, int y) const { return pixels_[y * size_.width + x]; }

 private:
  Size size_;
  std::vector<ExactPixel> pixels_;
};

// Applies each pass in turn. Where the result is invisible its colour is NaN: any will do.
ExactImage blur(ConstImageView in, const BlurParams& params);

ExactPixel nlm_pixel(ConstImageView in, int x, int y, const NlmParams& params,
                     std::span<const ConstImageView> earlier = {});
ExactImage nlm(ConstImageView in, const NlmParams& params,
               std::span<const ConstImageView> earlier = {});

struct WorstPixel {
  double error = 0;  // Levels.
  std::string description;
};

WorstPixel worst_pixel(ConstImageView actual, const ExactImage& expected);

}  // namespace filterscope::reference
