#include "filters/stages/framing.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {

Viewport Framing::update(std::span<const Box> faces, std::optional<float> seconds,
                         const FramingParams& params) {
  const Shot wanted = faces.empty() ? kWhole : shot_of(faces, params.zoom);
  if (seconds) {
    aim(wanted, !faces.empty(), *seconds);
    glide(*seconds, params.speed);
  } else {
    shot_ = target_ = wanted;
  }
  const float side = std::clamp(shot_[2], 1 / params.zoom, 1.0F);
  const auto edge = [side](float middle) { return std::clamp(middle - side / 2, 0.0F, 1 - side); };
  return {edge(shot_[0]), edge(shot_[1]), side, side};
}

// Head and shoulders: a face fills a third of the height, with its middle two fifths of the way
// down.
Framing::Shot Framing::shot_of(std::span<const Box> faces, float zoom) {
  float left = HUGE_VALF, right = -HUGE_VALF, top = HUGE_VALF, bottom = -HUGE_VALF;
  for (const Box& face : faces) {
    left = std::min(left, face.center_x - 1.2F * face.width);
    right = std::max(right, face.center_x + 1.2F * face.width);
    top = std::min(top, face.center_y - 1.2F * face.height);
    bottom = std::max(bottom, face.center_y + 1.8F * face.height);
  }
  const float side = std::clamp(std::max(right - left, bottom - top), 1 / zoom, 1.0F);
  const auto within = [side](float middle) { return std::clamp(middle, side / 2, 1 - side / 2); };
  const float spare = side - (bottom - top);
  return {within((left + right) / 2), within(top - 0.4F * spare + side / 2), side};
}

void Framing::aim(const Shot& wanted, bool has_faces, float seconds) {
  constexpr float kSlack = 0.12F;      // Of the shot's side: a subject may stray so far.
  constexpr float kSizeSlack = 0.25F;  // And change its size by this share.
  constexpr float kPatience = 0.4F;    // Seconds for which it may do more.
  constexpr float kAbsence = 2.5F;     // Seconds with no face, after which the shot widens.
  constexpr float kJitter = 0.25F;     // Of those slacks: what a detector's boxes do by themselves.
  const float strayed =
      std::max(std::hypot(wanted[0] - target_[0], wanted[1] - target_[1]) / (kSlack * target_[2]),
               std::abs(std::log(wanted[2] / target_[2])) / kSizeSlack);
  seconds_astray_ = strayed > 1 || !has_faces ? seconds_astray_ + seconds : 0;
  // A move that is under way keeps up with the subject.
  if (seconds_astray_ > (has_faces ? kPatience : kAbsence) ||
      (is_moving_ && has_faces && strayed > kJitter)) {
    target_ = wanted;
    is_moving_ = true;
    seconds_astray_ = 0;
  }
}

// A critically damped spring starts and ends softly, and never overshoots.
void Framing::glide(float seconds, float speed) {
  if (!is_moving_) return;
  const float rate = 4 * speed, decay = std::exp(-rate * seconds);
  float unrest = 0;
  for (std::size_t i = 0; i < shot_.size(); ++i) {
    const float offset = shot_[i] - target_[i];
    const float drive = (velocity_[i] + rate * offset) * seconds;
    shot_[i] = target_[i] + (offset + drive) * decay;
    velocity_[i] = (velocity_[i] - rate * drive) * decay;
    unrest = std::max({unrest, std::abs(shot_[i] - target_[i]), std::abs(velocity_[i]) / rate});
  }
  constexpr float kAtRest = 2e-4F;  // Less than a pixel.
  if (unrest > kAtRest) return;
  shot_ = target_;
  velocity_ = {};
  is_moving_ = false;
}

}  // namespace filterscope
