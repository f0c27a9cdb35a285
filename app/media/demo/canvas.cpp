#include "media/demo/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/noise.hpp"

namespace filterscope::demo {
namespace {

float length(float x, float y) {
  return std::sqrt(x * x + y * y);
}

float between(float from, float to, float share) {
  return from + (to - from) * share;
}

float distance_to_segment(Point p, Point from, Point to) {
  const Point along{to.x - from.x, to.y - from.y};
  const Point reach{p.x - from.x, p.y - from.y};
  const float share = std::clamp(
      (reach.x * along.x + reach.y * along.y) / (along.x * along.x + along.y * along.y), 0.F, 1.F);
  return length(reach.x - share * along.x, reach.y - share * along.y);
}

Area grown(Area area, float margin) {
  return {area.left - margin, area.top - margin, area.right + margin, area.bottom + margin};
}

Area bounds_of(const std::vector<Point>& points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
  return {left.x, top.y, right.x, bottom.y};
}

float smooth_noise(float x, float y) {
  const int column = static_cast<int>(std::floor(x));
  const int row = static_cast<int>(std::floor(y));
  const float across = ease(0, 1, x - column);
  return between(between(chance(column, row), chance(column + 1, row), across),
                 between(chance(column, row + 1), chance(column + 1, row + 1), across),
                 ease(0, 1, y - row));
}

}  // namespace

Colour mix(Colour from, Colour to, float share) {
  return {between(from.r, to.r, share), between(from.g, to.g, share), between(from.b, to.b, share),
          between(from.opacity, to.opacity, share)};
}

Colour gradient(std::initializer_list<Colour> stops, float place) {
  const int last = static_cast<int>(stops.size()) - 1;
  const float position = std::clamp(place, 0.F, 1.F) * last;
  const int before = std::min(static_cast<int>(position), last - 1);
  return mix(stops.begin()[before], stops.begin()[before + 1], position - before);
}

float ease(float from, float to, float value) {
  const float share = std::clamp((value - from) / (to - from), 0.F, 1.F);
  return share * share * (3 - 2 * share);
}

float chance(int first, int second) {
  const std::uint64_t bits = scramble((static_cast<std::uint64_t>(first) << 32U) + second + 77);
  return static_cast<float>(static_cast<std::uint16_t>(bits)) / 65536;
}

float billows(float x, float y, int octaves) {
  float sum = 0;
  float total = 0;
  float weight = 1;
  for (int octave = 0; octave < octaves; ++octave) {
    sum += weight * smooth_noise(x, y);
    total += weight;
    weight *= 0.55F;
    x = 2.1F * x + 17;
    y = 2.1F * y + 5;
  }
  return sum / total;
}

Shape rectangle(Area area, float corner_radius) {
  return {area, [core = grown(area, -corner_radius), corner_radius](Point p) {
            const float dx = std::max(core.left - p.x, p.x - core.right);
            const float dy = std::max(core.top - p.y, p.y - core.bottom);
            return (dx > 0 && dy > 0 ? length(dx, dy) : std::max(dx, dy)) - corner_radius;
          }};
}

Shape ellipse(Point centre, float half_width, float half_height) {
  return {{centre.x - half_width, centre.y - half_height, centre.x + half_width,
           centre.y + half_height},
          [=](Point p) {
            const float level =
                length((p.x - centre.x) / half_width, (p.y - centre.y) / half_height);
            return (level - 1) * std::min(half_width, half_height);
          }};
}

Shape disc(Point centre, float radius) {
  return ellipse(centre, radius, radius);
}

Shape ring(Point centre, float radius, float width) {
  return {grown(bounds_of({centre}), radius + width), [=](Point p) {
            return std::abs(length(p.x - centre.x, p.y - centre.y) - radius) - width / 2;
          }};
}

Shape line(Point from, Point to, float width) {
  return {grown(bounds_of({from, to}), width),
          [=](Point p) { return distance_to_segment(p, from, to) - width / 2; }};
}

Shape polygon(std::vector<Point> corners, float corner_radius) {
  const Area bounds = grown(bounds_of(corners), corner_radius);
  return {bounds, [corners = std::move(corners), corner_radius](Point p) {
            float nearest = INFINITY;
            bool inside = false;
            Point from = corners.back();
            for (const Point to : corners) {
              nearest = std::min(nearest, distance_to_segment(p, from, to));
              inside ^= (from.y > p.y) != (to.y > p.y) &&
                        p.x < between(from.x, to.x, (p.y - from.y) / (to.y - from.y));
              from = to;
            }
            return (inside ? -nearest : nearest) - corner_radius;
          }};
}

Canvas::Canvas(Size size) : size_(size), pixels_(size.width * size.height, Colour{0, 0, 0, 0}) {}

Rgba Canvas::pixel(int x, int y) const {
  const Colour& colour = pixels_[y * size_.width + x];
  const float alpha = 255 * colour.opacity;
  const auto level = [alpha](float value) { return to_level(std::min(value, alpha)); };
  return {level(colour.r), level(colour.g), level(colour.b), to_level(alpha)};
}

void Canvas::fill(const Shape& shape, const Paint& paint) {
  const Area area = grown(shape.bounds, 1);
  const int right = std::min(static_cast<int>(area.right) + 1, size_.width);
  const int bottom = std::min(static_cast<int>(area.bottom) + 1, size_.height);
  for (int y = std::max(static_cast<int>(area.top), 0); y < bottom; ++y) {
    for (int x = std::max(static_cast<int>(area.left), 0); x < right; ++x) {
      const Point centre{x + 0.5F, y + 0.5F};
      const float coverage = std::min(0.5F - shape.distance(centre), 1.F);
      if (coverage <= 0) continue;
      const Colour colour = paint(centre);
      Colour& under = pixels_[y * size_.width + x];
      under = mix(under, {colour.r, colour.g, colour.b, 1}, coverage * colour.opacity);
    }
  }
}

void Canvas::fill(const Shape& shape, Colour colour) {
  fill(shape, [colour](Point) { return colour; });
}

void Canvas::glow(Point centre, float radius, Colour colour) {
  fill(disc(centre, radius), [&](Point p) {
    const float nearness = std::max(1 - length(p.x - centre.x, p.y - centre.y) / radius, 0.F);
    return colour.faded(nearness * nearness * nearness);
  });
}

}  // namespace filterscope::demo
