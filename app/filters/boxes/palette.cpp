#include "filters/boxes/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/pixel_math.hpp"

namespace filterscope {
namespace {

using Hue = std::array<float, 3>;

// Magenta, red, yellow, green, cyan, blue.
constexpr std::array<Hue, 6> kHues{
    {{1, 0, 1}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}}};

Rgba mixed(const Hue& from, const Hue& to, float share, float brightness) {
  const auto level = [&](int i) { return to_level(std::lerp(from[i], to[i], share) * brightness); };
  return {level(0), level(1), level(2), 255};
}

}  // namespace

Rgba class_colour(Palette palette, int class_id, int class_count) {
  const auto id = static_cast<std::uint32_t>(class_id);
  const std::uint64_t scattered = std::uint64_t{123457} * id;
  if (palette == Palette::darknet) {
    return mixed(kHues[id % 6], {}, 0, static_cast<float>(150 + scattered % 100));
  }
  const std::uint64_t count = std::max(class_count, 1);
  const std::uint64_t along = 5 * (scattered % count);
  return mixed(kHues[along / count], kHues[along / count + 1],
               static_cast<float>(along % count) / count, 255);
}

Rgba ink_on(Rgba background) {
  // Black and white have equal contrast, as WCAG measures it, with this much light. Squaring stands
  // in for the sRGB curve.
  constexpr float kBalance = 0.21F * 255 * 255;
  const auto [r, g, b, a] = background;
  const float light = 0.2126F * r * r + 0.7152F * g * g + 0.0722F * b * b;
  return light > kBalance ? Rgba{0, 0, 0, 255} : Rgba{255, 255, 255, 255};
}

}  // namespace filterscope
