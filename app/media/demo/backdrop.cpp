#include "media/demo/backdrop.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "media/demo/canvas.hpp"

namespace filterscope::demo {
namespace {

constexpr float kWidth = kFrameSize.width;
constexpr float kPi = std::numbers::pi_v<float>;
constexpr Point kSun{800, 300};
constexpr Colour kSunlight{255, 214, 140};
constexpr Colour kLamplight{255, 216, 140};
constexpr Colour kIron{34, 26, 54};

// 1 at the sun, and falling away more slowly along the horizon than above it.
float sunniness(Point p) {
  const float dx = (p.x - kSun.x) / 400;
  const float dy = (p.y - kSun.y) / 170;
  return 1 / (1 + dx * dx + dy * dy);
}

Colour haze_at(Point p) {
  return mix({176, 96, 140}, {255, 176, 116}, sunniness(p));
}

void paint_sky(Canvas& canvas) {
  canvas.fill(rectangle({0, 0, kWidth, kWaterRow}), [](Point p) {
    const Colour sky = gradient(
        {{16, 26, 74}, {44, 52, 122}, {112, 74, 148}, {214, 104, 134}, {252, 150, 112}}, p.y / 370);
    const float sun = sunniness(p);
    return mix(sky, {255, 196, 120}, 0.9F * sun * sun);
  });
  for (int star = 0; star < 150; ++star) {
    const Point at{kWidth * chance(star, 1), 150 * chance(star, 2) * chance(star, 3)};
    canvas.fill(disc(at, 0.5F + 0.7F * chance(star, 4)), Colour{240, 240, 255, 0.9F - at.y / 170});
  }
  canvas.glow(kSun, 230, {255, 236, 176});
  canvas.fill(disc(kSun, 46), Colour{255, 248, 218});
}

void paint_clouds(Canvas& canvas) {
  const auto density = [](Point p) {
    return billows(p.x / 260 + 3, (p.y + 0.05F * p.x) / 36, 5) - 0.2F * ease(130, 20, p.y) -
           0.2F * ease(220, 310, p.y);
  };
  canvas.fill(rectangle({0, 20, kWidth, 310}), [&](Point p) {
    const float here = density(p);
    if (here < 0.53F) return Colour{0, 0, 0, 0};
    // The low sun lights a cloud where it thins out downwards.
    const float underside = ease(-0.04F, 0.09F, here - density({p.x, p.y + 5}));
    const Colour shade = mix({58, 48, 112}, {206, 110, 128}, sunniness(p));
    const Colour light = mix({240, 122, 146}, {255, 226, 160}, sunniness(p));
    return mix(shade, light, underside).faded(0.85F * ease(0.53F, 0.68F, here));
  });
}

void paint_mountains(Canvas& canvas, int range, float foot, float height, float haziness) {
  std::array<float, kFrameSize.width> ridge{};
  for (int x = 0; x < kFrameSize.width; ++x) {
    const float valley = 0.35F + 0.65F * ease(0, 420, std::abs(x - kSun.x));
    ridge[x] = foot - height * valley * billows(x / 170.F, 9.F * range, 6);
  }
  const Shape shape{{0, foot - height, kWidth, kWaterRow},
                    [&](Point p) { return ridge[static_cast<int>(p.x)] - p.y; }};
  canvas.fill(shape, [&](Point p) {
    const float depth = -shape.distance(p);
    const float crags = depth < 70 ? billows((p.x + 0.6F * p.y) / 16, p.y / 22, 3) - 0.5F : 0;
    const Colour rock = Colour{58, 44, 108}.lit(1 + 0.9F * crags * ease(70, 0, depth));
    return mix(rock, haze_at(p), haziness + (0.9F - haziness) * ease(0, 150, depth));
  });
}

void paint_windows(Canvas& canvas, Area wall, int building, float brightness) {
  const int pane = 2 + static_cast<int>(3 * chance(building, 5));
  const float share_lit = 0.25F + 0.4F * chance(building, 6);
  for (int y = static_cast<int>(wall.top) + 7; y < kRoadRow; y += 7) {
    for (int x = static_cast<int>(wall.left) + 4; x + pane < wall.right - 3; x += pane + 2) {
      const Colour light = mix(kLamplight, {190, 226, 255}, ease(0.7F, 0.9F, chance(building, y)));
      const bool is_lit = chance(x / 9 + building, y) < share_lit;
      canvas.fill(rectangle({1.F * x, 1.F * y, 1.F * x + pane, y + 3.F}),
                  is_lit ? light.faded(brightness * (0.45F + 0.55F * chance(x, y)))
                         : Colour{130, 120, 190, 0.22F * brightness});
    }
  }
}

void paint_tower(Canvas& canvas, Area wall, int building, float haziness) {
  const Paint paint = [&](Point p) {
    const Colour stone = mix({26, 26, 66}, {44, 44, 96}, chance(building, 7));
    const Colour face = p.x > wall.right - 4 ? mix(stone, {250, 150, 120}, 0.45F) : stone;
    return mix(face, haze_at(p), haziness + 0.35F * ease(330, 520, p.y));
  };
  const float middle = (wall.left + wall.right) / 2;
  const float roof = chance(building, 8);
  if (roof < 0.5F) {
    canvas.fill(rectangle({wall.left + 7, wall.top - 11, wall.right - 7, wall.top + 1}), paint);
  }
  if (roof < 0.25F) {
    canvas.fill(line({middle, wall.top - 42}, {middle, wall.top}, 1.6F), paint);
    canvas.glow({middle, wall.top - 42}, 8, {255, 80, 80});
  } else if (roof > 0.8F) {
    canvas.fill(
        polygon(
            {{wall.left, wall.top + 1}, {wall.right, wall.top - 18}, {wall.right, wall.top + 1}}),
        paint);
  }
  canvas.fill(rectangle(wall), paint);
  paint_windows(canvas, wall, building, 1 - 1.3F * haziness);
}

void paint_skyline(Canvas& canvas, int row, float tallest, float haziness) {
  float left = -12;
  for (int building = 100 * row; left < 660; ++building) {
    const float width = std::floor(30 + 26 * chance(building, 9));
    const float downtown = ease(440, 40, std::abs(left - 250));
    const float height =
        std::floor(24 + tallest * downtown * (0.35F + 0.65F * chance(building, 10)));
    paint_tower(canvas, {left, kRoadRow - height, left + width, kWaterRow}, building, haziness);
    left += width + std::floor(14 * chance(building, 11));
  }
}

void paint_ferris_wheel(Canvas& canvas) {
  constexpr Point kHub{1110, 330};
  constexpr float kRadius = 92;
  constexpr int kSpokes = 24;
  constexpr Colour kSteel{52, 36, 84};
  canvas.fill(ring(kHub, kRadius, 2.2F), kSteel);
  canvas.fill(ring(kHub, kRadius - 11, 1), kSteel);
  canvas.fill(ring(kHub, kRadius / 2, 1), kSteel);
  for (int spoke = 0; spoke < kSpokes; ++spoke) {
    const float angle = 2 * kPi * spoke / kSpokes;
    const Point tip{kHub.x + kRadius * std::cos(angle), kHub.y + kRadius * std::sin(angle)};
    const Colour light = spoke % 2 == 0 ? kLamplight : Colour{140, 236, 255};
    canvas.fill(line(kHub, tip, 0.9F), kSteel);
    canvas.glow({tip.x, tip.y + 5}, 15, light.faded(0.7F));
    canvas.fill(rectangle({tip.x - 4.5F, tip.y, tip.x + 4.5F, tip.y + 10}, 3), kSteel);
    canvas.fill(rectangle({tip.x - 3, tip.y + 2.5F, tip.x + 3, tip.y + 6}), light);
  }
  for (const float side : {-1.F, 1.F}) {
    canvas.fill(line(kHub, {kHub.x + 70 * side, kWaterRow}, 4), kSteel);
  }
  canvas.fill(disc(kHub, 7), kSteel);
  canvas.fill(disc(kHub, 3), kLamplight);
}

// What shows through the arches.
void paint_far_bank(Canvas& canvas) {
  constexpr float kBank = 506;
  const auto treetops = [](Point p) { return kBank - 4 - 26 * billows(p.x / 22, 40, 4) - p.y; };
  canvas.fill({{0, kBank - 30, kWidth, kBank}, treetops}, [](Point p) {
    return mix({30, 30, 70}, haze_at(p), 0.08F + 0.3F * billows(p.x / 5, p.y / 4, 2));
  });
  canvas.fill(rectangle({0, kBank, kWidth, kWaterRow}), [](Point p) {
    return mix({62, 50, 108}, haze_at(p), 0.15F + 0.75F * billows(p.x / 24, p.y / 1.3F, 2));
  });
  for (int lamp = 0; lamp < 90; ++lamp) {
    canvas.glow({kWidth * chance(lamp, 12), kBank - 2 - 7 * chance(lamp, 13)}, 5, kLamplight);
  }
}

constexpr int kSpan = 160;
constexpr float kArchRadius = 62;

// From the centre of the nearest arch.
Point within_arch(Point p) {
  return {std::fmod(p.x + kSpan / 2.F, kSpan * 1.F) - kSpan / 2.F, p.y - kWaterRow - 6};
}

float outside_arch(Point p) {
  const Point q = within_arch(p);
  return std::sqrt(q.x * q.x + q.y * q.y) - kArchRadius;
}

Colour masonry(Point p) {
  const Point q = within_arch(p);
  const bool in_arch = outside_arch(p) < 11;
  const float course = in_arch ? outside_arch(p) / 11 : p.y / 6;
  const int row = static_cast<int>(course);
  const float along = in_arch ? 11 * std::atan2(-q.y, q.x) : p.x / 14 + 0.5F * (row % 2);
  const int column = static_cast<int>(along);
  const float joint =
      std::max(ease(0.84F, 0.98F, along - column), ease(0.74F, 0.95F, course - row));
  // A floodlight stands at the foot of each pier.
  const float flood = ease(95, 0, std::hypot(1.3F * (kSpan / 2.F - std::abs(q.x)), q.y));
  const Colour stone = mix({84, 58, 92}, {244, 164, 98}, 0.85F * flood);
  return stone.lit((in_arch ? 1.08F : 0.86F) + 0.28F * chance(column, row) - 0.36F * joint);
}

void paint_bridge(Canvas& canvas) {
  constexpr float kRoad = kRoadRow;
  for (float x = 2; x < kWidth; x += 6)
    canvas.fill(rectangle({x, kRoad - 12, x + 1, kRoad}), kIron);
  canvas.fill(rectangle({0, kRoad - 14, kWidth, kRoad - 12}), kIron);
  for (float x = kSpan / 2.F; x < kWidth; x += kSpan) {
    canvas.fill(line({x, kRoad}, {x, kRoad - 62}, 2.2F), kIron);
    canvas.fill(line({x - 9, kRoad - 58}, {x + 9, kRoad - 58}, 1.6F), kIron);
    for (const float side : {-9.F, 9.F}) {
      canvas.glow({x + side, kRoad - 62}, 30, kLamplight.faded(0.8F));
      canvas.fill(disc({x + side, kRoad - 62}, 3.2F), Colour{255, 248, 220});
    }
  }
  canvas.fill({{0, kRoad + 6, kWidth, kWaterRow}, [](Point p) { return -outside_arch(p); }},
              masonry);
  canvas.fill(rectangle({0, kRoad, kWidth, kRoad + 9}), [](Point p) {
    return gradient({{236, 164, 132}, {124, 84, 110}, {104, 72, 102}, kIron}, (p.y - kRoad) / 9);
  });
}

}  // namespace

Image paint_backdrop() {
  Canvas canvas({kFrameSize.width, kWaterRow});
  paint_sky(canvas);
  paint_clouds(canvas);
  paint_mountains(canvas, 1, 362, 210, 0.5F);
  paint_mountains(canvas, 2, 412, 170, 0.22F);
  canvas.glow(kSun, 170, kSunlight.faded(0.6F));
  paint_skyline(canvas, 1, 250, 0.3F);
  paint_skyline(canvas, 2, 190, 0.02F);
  paint_ferris_wheel(canvas);
  paint_far_bank(canvas);
  paint_bridge(canvas);

  Image image(canvas.size());
  const ImageView pixels = image.view();
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < pixels.width; ++x) pixels(x, y) = canvas.pixel(x, y);
  }
  return image;
}

}  // namespace filterscope::demo
