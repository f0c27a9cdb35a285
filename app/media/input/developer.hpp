#pragma once

#include <optional>

#include "media/ffmpeg/filter_graph.hpp"
#include "media/ffmpeg/scaler.hpp"
#include "media/input/orientation.hpp"
#include "media/source.hpp"

namespace filterscope::media {

// Develops a decoder's frames, as a darkroom would: into upright pictures with square pixels and an
// ordinary range of light. 8-bit YUV that needs none of this is passed on untouched.
class Developer {
 public:
  // Both are what the container says. A zero `pixel_shape` leaves it to each frame.
  explicit Developer(Orientation orientation = {}, AVRational pixel_shape = {0, 1})
      : orientation_(orientation), pixel_shape_(pixel_shape) {}

  Size developed_size(const AVFrame& frame) const;
  // Fills in the planes and their owner.
  SourceFrame develop(OwnedFrame frame);

 private:
  Size square_size(const AVFrame& frame) const;
  OwnedFrame tone_map(OwnedFrame frame);
  SourceFrame turn_planes(YuvPlanes planes, Orientation orientation);
  SourceFrame to_rgba(OwnedFrame frame, Size size, Orientation orientation);

  Orientation orientation_;
  AVRational pixel_shape_;
  std::optional<FilterGraph> tone_mapper_;
  Scaler scaler_;
  FramePool turned_;
};

}  // namespace filterscope::media
