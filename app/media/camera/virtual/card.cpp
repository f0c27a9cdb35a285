#include "media/camera/virtual/card.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace filterscope::media {
namespace {

// The signed distance from the symbol, which is about 2 units wide and centred on the origin.
float distance_to_symbol(float x, float y) {
  constexpr float kCornerRadius = 0.2F;
  const float body =
      std::hypot(std::max(std::abs(x + 0.3F) - 0.5F, 0.0F), std::max(std::abs(y) - 0.35F, 0.0F)) -
      kCornerRadius;
  const float lens = std::max(std::abs(x - 0.75F) - 0.25F, std::abs(y) - 0.6F * x + 0.15F);

  const float across = std::abs(x + 0.2F - y) / std::numbers::sqrt2_v<float>;
  const float along = std::abs(x + 0.2F + y) / std::numbers::sqrt2_v<float>;
  const float slash = std::hypot(std::max(along - 1.15F, 0.0F), across) - 0.06F;
  constexpr float kGapBesideSlash = 0.09F;
  return std::min(slash, std::max(std::min(body, lens), kGapBesideSlash - slash));
}

}  // namespace

std::vector<std::uint8_t> draw_camera_off_card(const YuyvFormat& format) {
  constexpr float kBackground = 44;
  constexpr float kSymbol = 128;
  constexpr std::uint8_t kNoColour = 128;

  const auto [width, height] = format.size;
  const float pixels_per_unit = std::min(width, height) / 9.0F;
  std::vector<std::uint8_t> card(format.bytes(), kNoColour);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float distance = distance_to_symbol((x - width / 2.0F) / pixels_per_unit,
                                                (y - height / 2.0F) / pixels_per_unit);
      const float coverage = std::clamp(0.5F - distance * pixels_per_unit, 0.0F, 1.0F);
      card[y * format.pitch() + 2 * x] =
          static_cast<std::uint8_t>(std::lerp(kBackground, kSymbol, coverage));
    }
  }
  return card;
}

}  // namespace filterscope::media
