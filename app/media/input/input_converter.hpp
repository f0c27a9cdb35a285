#pragma once

#include "media/ffmpeg/scaler.hpp"
#include "media/input/colour_reader.hpp"
#include "media/input/crop_tag.hpp"
#include "media/input/orientation.hpp"
#include "media/source.hpp"

namespace filterscope::media {

// Turns a decoder's frames into upright pictures with square pixels. YUV is passed on for the back
// end to convert, wherever that can be done.
class InputConverter {
 public:
  InputConverter() = default;
  explicit InputConverter(Orientation orientation) : orientation_(orientation) {}
  // Follows what the container says about its video.
  explicit InputConverter(const Demuxer& demuxer);

  Size converted_size(const AVFrame& frame) const;
  // Fills in the planes, their owner and their format.
  SourceFrame convert(OwnedFrame frame);

 private:
  SourceFrame convert_cropped(OwnedFrame frame, Orientation orientation);
  Size square_size(const AVFrame& frame, Size stored) const;
  SourceFrame copy_in_rows(YuvPlanes planes);
  template <AnyPixel Pixel>
  SourceFrame to_rgba(OwnedFrame frame, Size size, Orientation orientation);

  Orientation orientation_;
  CropTag crop_;
  AVRational pixel_shape_{0, 1};  // Zero leaves it to each frame.
  ColourReader colours_;
  Scaler scaler_;
  FramePool turned_;
};

}  // namespace filterscope::media
