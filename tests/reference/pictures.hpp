// Seeded input pictures for tests and benchmarks.
#pragma once

#include <vector>

#include "core/box.hpp"
#include "core/image.hpp"

namespace filterscope::reference {

template <typename PixelAt>
Image paint(Size size, const PixelAt& pixel_at) {
  Image image(size);
  const ImageView view = image.view();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) view(x, y) = pixel_at(x, y);
  }
  return image;
}

// Gradients, hard edges and flat areas under Gaussian noise: patches match in some places only.
Image noisy_scene(Size size, unsigned seed, double sigma = 12);

// Every colour sample is uniformly random.
Image random_picture(Size size, unsigned seed);

Image flat_picture(Size size, Rgba colour);

// A 16-bit copy, whose colours are moved at random by up to half a level.
Image deepened(const Image& picture, unsigned seed);

// Gives a picture areas that are transparent, nearly so, half so and opaque.
Image with_alpha(Image picture, unsigned seed);

// Boxes of 2% to 16% of the frame a side, with names, ids and confidences that all pass the usual
// threshold. Some reach outside the frame.
std::vector<Box> random_boxes(int count, unsigned seed);

}  // namespace filterscope::reference
