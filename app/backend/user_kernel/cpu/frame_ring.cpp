#include "backend/user_kernel/cpu/frame_ring.hpp"

#include <array>

#include "backend/user_kernel/passes.hpp"

namespace filterscope::user_kernel {
namespace {

constexpr int kWeightSteps = 256;  // The texture unit's weights have eight bits.

struct Tap {
  int index;
  float weight;
};

// The two texels on either side of a coordinate, which may lie outside the texture.
std::array<Tap, 2> taps_at(float fraction, int size) {
  const float near = fraction > -1 ? std::min(fraction, 2.0F) : -1;  // NaN gives -1.
  // Two whole textures are added to keep it positive, and a texel's centre lies half a texel in.
  const int steps =
      (static_cast<int>((near + 2.0) * size * 2 * kWeightSteps) - kWeightSteps + 1) / 2;
  const int index = steps / kWeightSteps - 2 * size;
  const float weight = static_cast<float>(steps % kWeightSteps) / kWeightSteps;
  return {{{index, 1 - weight}, {index + 1, weight}}};
}

}  // namespace

FrameRing::FrameRing(Size size, int earlier_frames)
    : view_{.texture = reinterpret_cast<std::uintptr_t>(this),
            .width = size.width,
            .height = size.height,
            .slots = earlier_frames + 1},
      texels_(std::size_t{1} * size.width * size.height * view_.slots) {}

bool FrameRing::can_hold(Size size, int earlier_frames) const {
  return size == Size{view_.width, view_.height} && earlier_frames < view_.slots;
}

void FrameRing::put(ConstImageView frame, Past past) {
  turn_ring(view_, std::exchange(is_empty_, false) ? Past::forget : past);
  auto next = texels_.begin() + std::ptrdiff_t{1} * view_.newest * frame.width * frame.height;
  for (int y = 0; y < frame.height; ++y) next = std::copy_n(frame.row(y), frame.width, next);
}

void FrameRing::sample(const float (&at)[3], float (&rgba)[4]) const {
  const std::array across = taps_at(at[0], view_.width), down = taps_at(at[1], view_.height);
  std::array<float, 4> sum{};
  for (const Tap& slice : taps_at(at[2], view_.slots)) {
    const std::size_t slot = (slice.index + 2 * view_.slots) % view_.slots;
    for (const Tap& row : down) {
      const std::size_t y = slot * view_.height + std::clamp(row.index, 0, view_.height - 1);
      for (const Tap& column : across) {
        const float weight = slice.weight * row.weight * column.weight;
        if (weight == 0) continue;
        const Rgba texel = texels_[y * view_.width + std::clamp(column.index, 0, view_.width - 1)];
        sum = {sum[0] + weight * texel.r, sum[1] + weight * texel.g, sum[2] + weight * texel.b,
               sum[3] + weight * texel.a};
      }
    }
  }
  std::ranges::transform(sum, rgba, [](float level) { return level / 255; });
}

}  // namespace filterscope::user_kernel
