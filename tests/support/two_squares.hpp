#pragma once

#include "tests/support/program.hpp"

namespace filterscope::test {

// A clip of 160x120 for the motion detector. From frame 1 of 40 a red square of 16 pixels moves
// right along the top, and from frame 5 another does along the bottom.
struct TwoSquares {
  static constexpr Size kSize{160, 120};
  static constexpr int kFrames = 40, kUpperRow = 20, kLowerRow = 100;

  static int column_at(int frame) { return 18 + 3 * frame; }

  // In a `changed` clip the lower one starts a frame later.
  static void make(const Workplace& place, const std::string& name, bool changed = false) {
    std::filesystem::remove(place.path(name));
    place.make(name,
               "nullsrc=s=160x120:r=10:d=4,format=gbrp,geq=g=0:b=0:r='255*between(X,10+3*N,25+3*N)*"
               "(gt(N,0)*between(Y,12,27)+gt(N," +
                   std::to_string(changed ? 5 : 4) + ")*between(Y,92,107))'",
               {"-c:v", "ffv1"});
  }

  // Whether a pixel of the frames, as decoded_rgba() gives them, is still red.
  static bool is_bare(const std::string& frames, int frame, int row) {
    const int pixel = (frame * kSize.height + row) * kSize.width + column_at(frame);
    return static_cast<unsigned char>(frames.at(4UL * pixel)) > 200;
  }
};

}  // namespace filterscope::test
