#pragma once

#include <vector>

#include "backend/user_kernel/launcher.hpp"

namespace filterscope::user_kernel {

// The present frame and those before it, read as a GPU reads a 3D texture.
class FrameRing {
 public:
  FrameRing(Size size, int earlier_frames);
  FrameRing(const FrameRing&) = delete;  // Its view holds its address.
  FrameRing& operator=(const FrameRing&) = delete;

  bool can_hold(Size size, int earlier_frames) const;
  void put(ConstImageView frame, Past past);
  const Stack& view() const { return view_; }

  // Blends the eight texels around a point whose coordinates are fractions of the texture. It
  // clamps across and down, and wraps around the ring. Levels are from 0 to 1.
  void sample(const float (&at)[3], float (&rgba)[4]) const;

 private:
  Stack view_;
  std::vector<Rgba> texels_;
  bool is_empty_ = true;
};

}  // namespace filterscope::user_kernel
