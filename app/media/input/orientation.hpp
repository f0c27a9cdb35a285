#pragma once

#include <optional>

#include "core/planes.hpp"
#include "media/ffmpeg/av.hpp"

namespace filterscope::media {

// The way from stored pixels to an upright picture: the axes swap first, and then the flips apply.
struct Orientation {
  bool transposed = false;
  bool flip_x = false;
  bool flip_y = false;

  Size applied_to(Size size) const { return transposed ? Size{size.height, size.width} : size; }
  bool operator==(const Orientation&) const = default;
};

Orientation orientation_of(const AVStream& stream);
// Where a frame has one, it stands in for its stream's.
std::optional<Orientation> orientation_of(const AVFrame& frame);

// `out` has the upright size.
void turn_upright(ConstImageView in, Orientation orientation, ImageView out);
void turn_upright(const Component& in, Orientation orientation, View<std::uint8_t> out);

}  // namespace filterscope::media
