// A network finds faces of a limited range of sizes and angles, in an input of a limited size. So a
// picture is searched as an image pyramid, in overlapping tiles, upright and rotated.
#pragma once

#include <array>
#include <limits>
#include <vector>

#include "core/box.hpp"
#include "detect/detection.hpp"
#include "filterscope/view.hpp"

namespace filterscope::inference {

// Of the faces that a level is for, in its own pixels. Another level judges the rest better.
struct FaceWidths {
  float least = 0;
  float most = std::numeric_limits<float>::infinity();
};

// One input of the network: a part of the picture, after that was rotated and scaled.
struct Tile {
  int degrees = 0;
  float scale = 1;
  Size whole;  // Of the bounding box of the rotated and scaled picture.
  int left = 0, top = 0;
  Size size;  // No larger than the input.
  FaceWidths widths;

  // From pixels of the tile to those of the picture.
  std::array<float, 2> to_picture(float x, float y, Size picture) const;
  // From pixels of the tile to fractions of the picture.
  Box to_picture(Box box, Size picture) const;
  // Not if it has the wrong width, or reaches an edge at which the picture goes on. Another tile
  // has all of it then.
  bool accepts(const Box& box) const;
};

// The first is the whole picture, upright.
std::vector<Tile> plan_search(Size picture, Size input, FaceSearch search);

}  // namespace filterscope::inference
