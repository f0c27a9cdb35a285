#pragma once

#include <cstdint>
#include <vector>

#include "kernels/boxes.hpp"

namespace filterscope {

// Gives each label a place on its box that no earlier label has. An occupancy bitmap makes the time
// for one label independent of how many there are.
class TabPlacer {
 public:
  // Starts an empty frame, whose tabs are all `height` rows high.
  void reset(Size frame, int height);

  // The usual place is above the box's top left corner, and as wide as the box. If that is taken, a
  // tab of `width` goes to a corner of the box: above, below, and then inside. Empty if all are
  // taken.
  PixelRect place(PixelRect box, int width);

 private:
  PixelRect within_frame(int left, int top, int width) const;
  // False if a part of it is taken already.
  bool claim(PixelRect tab);

  Size frame_;
  int height_ = 0;
  int rows_ = 0;
  std::vector<std::uint64_t> occupied_;  // Column-major, so that a tab's rows are neighbours.
};

}  // namespace filterscope
