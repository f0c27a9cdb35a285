#include "detect/inference/faces/search_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace filterscope::inference {
namespace {

// A face that is too large for the overlap still has 20 pixels at the next level.
constexpr int kTileOverlap = 80;

struct Rotation {
  explicit Rotation(int degrees)
      : cosine(static_cast<float>(std::cos(degrees * std::numbers::pi / 180))),
        sine(static_cast<float>(std::sin(degrees * std::numbers::pi / 180))) {}

  Size bounds(Size picture, float scale) const {
    const auto side = [&](int along, int across) {
      const float length = (along * std::abs(cosine) + across * std::abs(sine)) * scale;
      return std::max(static_cast<int>(std::nearbyint(length)), 1);
    };
    return {side(picture.width, picture.height), side(picture.height, picture.width)};
  }

  float cosine, sine;
};

float scale_to_fit(Size picture, Size input, int degrees) {
  const Size bounds = Rotation(degrees).bounds(picture, 1);
  return std::min(1.0F * input.width / bounds.width, 1.0F * input.height / bounds.height);
}

// Where tiles start, evenly spread.
std::vector<int> tile_starts(int length, int tile) {
  if (length <= tile) return {0};
  const int steps = ceil_div(length - tile, tile - std::min(kTileOverlap, tile / 2));
  std::vector<int> starts;
  for (int i = 0; i <= steps; ++i) starts.push_back((length - tile) * i / steps);
  return starts;
}

}  // namespace

std::array<float, 2> Tile::to_picture(float x, float y, Size picture) const {
  const Rotation rotation(degrees);
  const float u = (x + left - whole.width / 2.0F) / scale;
  const float v = (y + top - whole.height / 2.0F) / scale;
  return {picture.width / 2.0F + u * rotation.cosine - v * rotation.sine,
          picture.height / 2.0F + u * rotation.sine + v * rotation.cosine};
}

Box Tile::to_picture(Box box, Size picture) const {
  const auto [x, y] = to_picture(box.center_x, box.center_y, picture);
  const Rotation rotation(degrees);
  // The bounds of the rotated ellipse that fills the box.
  const float width = std::hypot(box.width * rotation.cosine, box.height * rotation.sine);
  const float height = std::hypot(box.width * rotation.sine, box.height * rotation.cosine);
  box.center_x = x / picture.width;
  box.center_y = y / picture.height;
  box.width = width / scale / picture.width;
  box.height = height / scale / picture.height;
  return box;
}

bool Tile::accepts(const Box& box) const {
  if (box.width < widths.least || box.width > widths.most) return false;
  const auto reaches = [](float centre, float extent, int start, int length, int all) {
    constexpr float kNear = 2;
    return (start > 0 && centre - extent / 2 < kNear) ||
           (start + length < all && centre + extent / 2 > length - kNear);
  };
  return !reaches(box.center_x, box.width, left, size.width, whole.width) &&
         !reaches(box.center_y, box.height, top, size.height, whole.height);
}

std::vector<Tile> plan_search(Size picture, Size input, FaceSearch search) {
  std::vector<Tile> tiles;
  const auto add_level = [&](float scale, int degrees, FaceWidths widths = {}) {
    if (degrees != 0 && search != FaceSearch::full) return;
    const Size whole = Rotation(degrees).bounds(picture, scale);
    const Size size{std::min(whole.width, input.width), std::min(whole.height, input.height)};
    for (const int top : tile_starts(whole.height, input.height)) {
      for (const int left : tile_starts(whole.width, input.width))
        tiles.push_back({degrees, scale, whole, left, top, size, widths});
    }
  };

  const float fitted = scale_to_fit(picture, input, 0);
  add_level(fitted, 0);
  if (search == FaceSearch::quick) return tiles;
  add_level(fitted / 3, 0, {.least = 64});  // For a face that fills the picture.
  for (const int degrees : {-90, 90, -45, 45, 180})
    add_level(scale_to_fit(picture, input, degrees), degrees);

  const auto add_pyramid = [&](float finest, float step, int degrees) {
    constexpr float kLeastGain = 1.2F;
    for (int level = 0; finest / std::pow(step, level) > fitted * kLeastGain; ++level)
      add_level(static_cast<float>(finest / std::pow(step, level)), degrees,
                {.most = 2 * kTileOverlap});
  };
  add_pyramid(1.5F, 3, 0);  // The network is unsure of a 12-pixel face unless that is enlarged.
  // A small face in poor light needs more still, which would cost too much in a larger picture.
  if (picture.width * picture.height <= 1280 * 720) add_level(3, 0, {.most = 72});
  for (const int degrees : {-90, 90}) add_pyramid(1, 4, degrees);
  for (const int degrees : {-45, 45}) add_pyramid(0.25F, 4, degrees);  // Finer ones cost too much.
  return tiles;
}

}  // namespace filterscope::inference
