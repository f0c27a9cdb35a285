#include "media/demo/scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "media/demo/backdrop.hpp"
#include "media/demo/figures.hpp"

namespace filterscope::demo {
namespace {

constexpr std::array kClassNames{"bird", "truck", "boat", "car", "balloon", "bus"};
constexpr float kTurn = 2 * std::numbers::pi_v<float>;
constexpr int kLap = 1500;  // Pixels: the frame, and room to turn round unseen on either side.
constexpr int kWings = (kLap - kFrameSize.width) / 2;

// An angle that makes whole turns in one loop.
float angle_at(int index, int turns) {
  return kTurn * static_cast<float>(index * turns % kFrameCount) / kFrameCount;
}

float ripple_at(int index) {
  return angle_at(index, 5);
}

std::vector<Sprite> wingbeat() {
  constexpr int kPoses = 20;
  static_assert(kFrameCount % kPoses == 0);
  std::vector<Sprite> poses;
  poses.reserve(kPoses);
  for (int pose = 0; pose < kPoses; ++pose) {
    poses.emplace_back(paint_bird(std::cos(kTurn * pose / kPoses)));
  }
  return poses;
}

// The part of a sprite that is in the frame, if that is enough to recognise it by.
std::optional<Box> visible_box(Point top_left, Size size) {
  const auto [width, height] = kFrameSize;
  const float left = std::max(top_left.x, 0.F);
  const float right = std::min<float>(top_left.x + size.width, width);
  if (right - left < size.width / 3.F) return std::nullopt;
  return Box{(left + right) / 2 / width, (top_left.y + size.height / 2.F) / height,
             (right - left) / width, static_cast<float>(size.height) / height};
}

}  // namespace

Scene::Scene() : backdrop_(paint_backdrop()), actors_(cast()) {}

std::vector<Scene::Actor> Scene::cast() {
  const auto still = [](const Canvas& canvas, Facing facing = Facing::right) {
    return std::vector{Sprite(canvas, facing)};
  };
  constexpr Colour kCreamPaint{255, 240, 214};
  constexpr float kRoadY = kRoadRow;
  return {
      {Kind::balloon,
       still(paint_balloon(27, {30, 176, 190}, kCreamPaint)),
       {1010, 168},
       0,
       {16, 9}},
      {Kind::balloon,
       still(paint_balloon(56, {238, 62, 70}, kCreamPaint)),
       {590, 226},
       0,
       {30, 14}},
      {Kind::bird, wingbeat(), {170, 112}, 1, {0, 22}},
      {Kind::truck, still(paint_truck(), Facing::left), {930, kRoadY}, -1},
      {Kind::car, still(paint_car({236, 238, 246}), Facing::left), {1190, kRoadY}, -1},
      {Kind::bus, still(paint_bus()), {400, kRoadY + 1}, 1},
      {Kind::car, still(paint_car({255, 190, 36})), {690, kRoadY + 1}, 1},
      {Kind::car, still(paint_car({56, 140, 250})), {130, kRoadY + 1}, 1},
      {Kind::boat,
       still(paint_sailboat(84, {40, 180, 190}), Facing::left),
       {1040, 622},
       0,
       {26, 1}},
      {Kind::boat, still(paint_sailboat(140, {250, 110, 70})), {300, 664}, 0, {44, 2}},
  };
}

Annotations Scene::draw(int index, ImageView out) const {
  Annotations annotations{.class_count = kClassNames.size()};
  const auto draw_actors = [&](bool afloat) {
    for (int number = 0; number < std::ssize(actors_); ++number) {
      if ((actors_[number].kind == Kind::boat) != afloat) continue;
      draw_actor(number, index, out, annotations.boxes);
    }
  };
  copy_pixels(backdrop_.view(), out);
  draw_actors(false);
  water_.draw(ripple_at(index), out);
  draw_actors(true);
  return annotations;
}

void Scene::draw_actor(int number, int index, ImageView out, std::vector<Box>& boxes) const {
  const Actor& actor = actors_[number];
  const Sprite& sprite = actor.poses[index % actor.poses.size()];
  const float travelled = actor.start.x + 1.F * actor.laps * kLap * index / kFrameCount;
  const Point top_left{
      std::fmod(travelled + kWings + kLap, 1.F * kLap) - kWings - sprite.size().width / 2.F +
          actor.sway.x * std::sin(angle_at(index, 1) + 2.F * number),
      actor.start.y - sprite.size().height + actor.sway.y * std::sin(angle_at(index, 2) + number)};
  if (actor.kind == Kind::boat) sprite.draw_reflection(top_left, ripple_at(index), out);
  sprite.draw(top_left, out);

  std::optional<Box> box = visible_box(top_left, sprite.size());
  if (!box) return;
  // Like a detector's, the confidence wavers, and falls for what is small or partly out of sight.
  const float seen = box->width * kFrameSize.width / sprite.size().width;
  const float clarity = 0.96F - 9.F / sprite.size().height;
  box->confidence = seen * (clarity + 0.03F * std::sin(angle_at(index, 3) + number));
  box->class_id = static_cast<int>(actor.kind);
  box->name = kClassNames[box->class_id];
  box->track_id = number + 1;
  boxes.push_back(std::move(*box));
}

}  // namespace filterscope::demo
