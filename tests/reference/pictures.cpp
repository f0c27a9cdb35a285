#include "tests/reference/pictures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace filterscope::reference {

Image noisy_scene(Size size, unsigned seed, double sigma) {
  std::minstd_rand random(seed + 1);
  std::normal_distribution<float> normal;
  const auto noisy = [&](double level) {
    return static_cast<std::uint8_t>(std::clamp(level + sigma * normal(random), 0.0, 255.0));
  };
  return paint(size, [&](int x, int y) {
    const bool light = (x / 19 + y / 13) % 2 == 0;
    return Rgba{noisy(light ? 250 : 5), noisy(std::abs((x + 2 * y) % 510 - 255)),
                noisy(light ? 90 : 128 + 60 * std::sin(0.4 * x)), 255};
  });
}

Image random_picture(Size size, unsigned seed) {
  std::mt19937 random(seed);
  const auto level = [&] { return static_cast<std::uint8_t>(random()); };
  return paint(size, [&](int, int) { return Rgba{level(), level(), level(), 255}; });
}

Image flat_picture(Size size, Rgba colour) {
  return paint(size, [&](int, int) { return colour; });
}

Image deepened(const Image& picture, unsigned seed) {
  std::mt19937 random(seed);
  const auto deep = [&](int level) {
    return static_cast<std::uint16_t>(
        std::clamp(257 * level + static_cast<int>(random() % 257) - 128, 0, 65535));
  };
  Image image(picture.size(), {16});
  for (int y = 0; y < picture.size().height; ++y) {
    for (int x = 0; x < picture.size().width; ++x) {
      const Rgba p = picture.view()(x, y);
      image.view<Rgba16>()(x, y) = {deep(p.r), deep(p.g), deep(p.b),
                                    static_cast<std::uint16_t>(257 * p.a)};
    }
  }
  return image;
}

Image with_alpha(Image picture, unsigned seed) {
  std::mt19937 random(seed);
  return paint(picture.size(), [&](int x, int y) {
    const std::array<std::uint8_t, 4> alphas{static_cast<std::uint8_t>(random()), 0, 255, 2};
    Rgba pixel = picture.view()(x, y);
    pixel.a = alphas[(x / 11 + y / 7) % 4];
    return pixel;
  });
}

std::vector<Box> random_boxes(int count, unsigned seed) {
  constexpr std::array kNames{"person", "bicycle", "car",  "traffic light",
                              "dog",    "bottle",  "chair"};
  std::mt19937 random(seed);
  const auto between = [&](float from, float to) {
    return std::uniform_real_distribution(from, to)(random);
  };
  std::vector<Box> boxes(count);
  for (int i = 0; i < count; ++i) {
    const auto class_id = static_cast<int>(random() % kNames.size());
    boxes[i] = {between(0, 1), between(0, 1),       between(0.02F, 0.16F), between(0.02F, 0.16F),
                class_id,      kNames.at(class_id), between(0.25F, 1),     i + 1};
  }
  return boxes;
}

}  // namespace filterscope::reference
