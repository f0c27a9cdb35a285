#pragma once

#include <vector>

#include "core/box.hpp"
#include "core/image.hpp"
#include "media/demo/sprite.hpp"
#include "media/demo/water.hpp"

namespace filterscope::demo {

inline constexpr int kFrameCount = 300;

// A river city at sunset. Every motion repeats after kFrameCount frames.
class Scene {
 public:
  Scene();

  // Draws the clean picture, and returns the boxes of what is in it.
  Annotations draw(int index, ImageView out) const;

 private:
  // Indexes the class names, and so chooses each box's colour.
  enum class Kind : std::uint8_t { bird, truck, boat, car, balloon, bus };

  struct Actor {
    Kind kind;
    std::vector<Sprite> poses;  // Shown in turn.
    Point start;                // Of the middle of its lower edge.
    int laps = 0;               // Times that it crosses the frame; negative to the left.
    Point sway;                 // How far it drifts to and fro.
  };

  static std::vector<Actor> cast();
  void draw_actor(int number, int index, ImageView out, std::vector<Box>& boxes) const;

  Image backdrop_;
  Water water_;
  std::vector<Actor> actors_;  // From the back to the front.
};

}  // namespace filterscope::demo
