// How `follow` moves: as a camera operator would, who keeps still until the subject really moves.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/box.hpp"
#include "kernels/resample.hpp"

namespace filterscope {

struct FramingParams {
  float zoom = 2;   // The most.
  float speed = 1;  // Of a move, which at 1 takes about a second.
};

class Framing {
 public:
  // `seconds` have passed since the last call. With none, it cuts to the faces at once.
  Viewport update(std::span<const Box> faces, std::optional<float> seconds,
                  const FramingParams& params);

 private:
  // The middle across and down, and the side, in shares of the picture.
  using Shot = std::array<float, 3>;
  static constexpr Shot kWhole{0.5F, 0.5F, 1};

  static Shot shot_of(std::span<const Box> faces, float zoom);
  void aim(const Shot& wanted, bool has_faces, float seconds);
  void glide(float seconds, float speed);

  Shot shot_ = kWhole;
  Shot velocity_{};
  Shot target_ = kWhole;
  float seconds_astray_ = 0;  // For which the subject has been away from where the target has it.
  bool is_moving_ = false;
};

}  // namespace filterscope
