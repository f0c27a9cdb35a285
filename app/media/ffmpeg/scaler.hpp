#pragma once

#include "media/ffmpeg/frame_pool.hpp"

struct SwsContext;

namespace filterscope::media {

// How a frame holds its picture. RGB formats ignore the last three fields.
struct Layout {
  Size size;
  AVPixelFormat format = AV_PIX_FMT_RGBA;
  AVColorSpace matrix = AVCOL_SPC_RGB;
  AVColorRange range = AVCOL_RANGE_JPEG;
  AVChromaLocation siting = AVCHROMA_LOC_UNSPECIFIED;

  bool operator==(const Layout&) const = default;
};

// The frame's tags, with what players assume in place of those that are missing.
Layout layout_of(const AVFrame& frame);

// Converts frames between layouts, on several threads.
class Scaler {
 public:
  // The result carries the tags of `to`.
  OwnedFrame convert(const AVFrame& frame, const Layout& to);

 private:
  struct Free {
    void operator()(SwsContext* context) const;
  };

  void configure(const Layout& from, const Layout& to);

  std::unique_ptr<SwsContext, Free> context_;
  Layout from_;
  Layout to_;
  FramePool pool_;
  FramePool dimmed_;
};

}  // namespace filterscope::media
