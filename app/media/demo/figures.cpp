#include "media/demo/figures.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::demo {
namespace {

constexpr Colour kDark{24, 20, 38};
constexpr Colour kCream{250, 236, 214};
constexpr Colour kCabinLight{255, 220, 150};

// Paintwork that catches the sky at the top and falls into shadow at the bottom.
Paint glossy(Colour body, float top, float bottom) {
  return [=](Point p) {
    return gradient({mix(body, kCream, 0.45F), body, body.lit(0.85F), body.lit(0.5F)},
                    (p.y - top) / (bottom - top));
  };
}

Colour glass(Point p) {
  return mix({36, 44, 88}, {150, 176, 220}, 0.4F + 0.35F * std::sin((p.x + p.y) / 5));
}

void paint_wheels(Canvas& canvas, std::initializer_list<float> axles, float radius) {
  for (const float x : axles) {
    const Point hub{x, canvas.size().height - radius};
    canvas.fill(disc(hub, radius), kDark);
    canvas.fill(disc(hub, 0.55F * radius), Colour{196, 192, 208});
    canvas.fill(disc(hub, 0.2F * radius), kDark);
  }
}

void paint_lamps(Canvas& canvas, float y) {
  const float front = canvas.size().width;
  canvas.fill(rectangle({front - 7, y, front - 1, y + 4}, 2), Colour{255, 252, 224});
  canvas.fill(rectangle({1, y - 1, 5, y + 4}, 1.5F), Colour{255, 60, 56});
}

// Half the width of a balloon's envelope at a depth below its top, both in radii: a sphere that
// runs into a cone.
float envelope(float depth) {
  const float y = depth - 1;
  return y < 0.6F ? std::sqrt(std::max(1 - y * y, 0.F)) : 0.8F - 0.85F * (y - 0.6F);
}

}  // namespace

Canvas paint_car(Colour body) {
  Canvas canvas({92, 34});
  const Paint paint = glossy(body, 0, 30);
  canvas.fill(polygon({{14, 15}, {26, 3}, {52, 3}, {68, 15}}, 2), paint);
  canvas.fill(polygon({{5, 16}, {66, 16}, {86, 19}, {87, 24}, {5, 24}}, 4), paint);
  canvas.fill(polygon({{19, 13}, {27, 4}, {38, 4}, {38, 13}}), glass);
  canvas.fill(polygon({{41, 13}, {41, 4}, {52, 4}, {63, 13}}), glass);
  canvas.fill(line({39.5F, 14}, {39.5F, 26}, 0.8F), kDark.faded(0.5F));
  paint_lamps(canvas, 17);
  paint_wheels(canvas, {20, 72}, 7.5F);
  return canvas;
}

Canvas paint_bus() {
  Canvas canvas({156, 76});
  canvas.fill(rectangle({1, 1, 155, 69}, 8), glossy({226, 48, 52}, -8, 84));
  canvas.fill(rectangle({1, 29, 155, 32}), kCream);
  for (int deck = 0; deck < 2; ++deck) {
    for (int bay = 0; bay < 7; ++bay) {
      const Point at{8 + 20.5F * bay, 9 + 28.F * deck};
      canvas.fill(rectangle({at.x, at.y, at.x + 17, at.y + 15}, 2.5F), kCabinLight);
      if (chance(bay, deck) < 0.4F) continue;
      canvas.fill(disc({at.x + 8, at.y + 7.5F}, 2.8F), Colour{96, 52, 56});
      canvas.fill(rectangle({at.x + 3.5F, at.y + 11, at.x + 12.5F, at.y + 15}, 2),
                  Colour{96, 52, 56});
    }
  }
  paint_lamps(canvas, 58);
  paint_wheels(canvas, {32, 124}, 10);
  return canvas;
}

Canvas paint_truck() {
  Canvas canvas({150, 60});
  canvas.fill(rectangle({3, 44, 140, 52}), kDark);
  canvas.fill(rectangle({1, 1, 108, 45}, 2), [](Point p) {
    const bool on_stripe = std::abs(p.y - 25 - 6 * std::sin(p.x / 13)) < 5;
    const Colour sheet = on_stripe ? Colour{24, 150, 164} : kCream;
    return sheet.lit(0.92F - p.y / 260 + 0.07F * std::sin(1.4F * p.x));
  });
  canvas.fill(polygon({{114, 15}, {136, 15}, {146, 32}, {146, 49}, {114, 49}}, 3),
              glossy({24, 160, 172}, 10, 58));
  canvas.fill(polygon({{121, 17}, {136, 17}, {144, 31}, {121, 31}}), glass);
  paint_lamps(canvas, 41);
  paint_wheels(canvas, {22, 42, 128}, 9);
  return canvas;
}

Canvas paint_sailboat(float height, Colour jib) {
  Canvas canvas({static_cast<int>(0.84F * height), static_cast<int>(height)});
  const float unit = height / 100;
  const auto at = [unit](float x, float y) { return Point{x * unit, y * unit}; };
  const auto cloth = [unit](Colour colour) {
    return [=](Point p) {
      const float seam = ease(0.85F, 1, std::sin((p.y + 0.25F * p.x) / unit * 0.7F));
      return mix(colour.lit(0.72F), colour, ease(0, 60, p.x / unit)).lit(1 - 0.14F * seam);
    };
  };
  canvas.fill(polygon({at(39, 3), at(39, 79), at(6, 79), at(13, 52), at(24, 25)}), cloth(kCream));
  canvas.fill(polygon({at(43, 10), at(60, 36), at(72, 60), at(79, 82), at(45, 78)}), cloth(jib));
  canvas.fill(line(at(41, 1), at(41, 88), 1.5F * unit), kDark);
  canvas.fill(line(at(5, 80), at(41, 80), 1.5F * unit), kDark);
  canvas.fill(line(at(41, 2), at(2, 88), 0.6F), kCream.faded(0.6F));
  canvas.fill(polygon({at(24, 89), at(27, 83), at(52, 83), at(59, 89)}), kCream.lit(0.8F));
  for (const float x : {32.F, 39.F, 46.F}) canvas.fill(disc(at(x, 86), 1.4F * unit), kDark);
  canvas.fill(polygon({at(1, 89), at(83, 87), at(72, 100), at(7, 100)}), [unit](Point p) {
    return std::abs(p.y / unit - 96) < 1.2F ? Colour{200, 52, 60}
                                            : kCream.lit(1.9F - p.y / unit / 90);
  });
  return canvas;
}

Canvas paint_balloon(float radius, Colour first, Colour second) {
  Canvas canvas({static_cast<int>(2 * radius) + 2, static_cast<int>(2.8F * radius)});
  const auto at = [radius](float x, float depth) {
    return Point{1 + radius * (1 + x), 1 + radius * depth};
  };
  for (const float side : {-1.F, 1.F}) {
    canvas.fill(line(at(0.2F * side, 2.25F), at(0.11F * side, 2.56F), 0.9F), kDark);
  }
  const Shape skin = polygon([&] {
    std::vector<Point> outline;
    for (int step = -24; step <= 24; ++step) {
      const float depth = 2.28F * step * step / (24 * 24);
      outline.push_back(at(std::copysign(envelope(depth), 1.F * step), depth));
    }
    return outline;
  }());
  canvas.fill(skin, [&](Point p) {
    const float depth = (p.y - 1) / radius;
    const float across =
        std::clamp(((p.x - 1) / radius - 1) / (envelope(depth) + 1e-3F), -1.F, 1.F);
    const float gore = std::sin(9 * std::asin(across) + 1.57F);
    const Colour cloth = mix(first, second, ease(-0.2F, 0.2F, gore));
    const Colour shaded = cloth.lit(0.7F + 0.24F * across + 0.14F * std::abs(gore));
    return mix(shaded, {255, 196, 96}, 0.75F * ease(1.4F, 2.4F, depth));
  });
  canvas.glow(at(0, 2.38F), 0.34F * radius, {255, 240, 170});
  canvas.fill(polygon({at(-0.14F, 2.55F), at(0.14F, 2.55F), at(0.11F, 2.75F), at(-0.11F, 2.75F)}),
              Colour{104, 62, 44});
  return canvas;
}

Canvas paint_bird(float lift) {
  Canvas canvas({52, 32});
  for (const float side : {-1.F, 1.F}) {
    const Point elbow{26 + 11 * side, 14 - 7 * lift};
    canvas.fill(
        polygon(
            {{26, 17}, elbow, {26 + 25 * side, 18 - 13 * lift}, {elbow.x, elbow.y + 4}, {26, 21}},
            0.4F),
        kCream.lit(0.88F + 0.1F * side));
  }
  canvas.fill(ellipse({27, 20}, 7, 2.8F), kCream);
  canvas.fill(disc({33, 18.5F}, 2.4F), kCream);
  canvas.fill(line({35, 19}, {38, 19.6F}, 1.2F), Colour{255, 170, 60});
  return canvas;
}

}  // namespace filterscope::demo
