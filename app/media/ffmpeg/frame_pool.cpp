#include "media/ffmpeg/frame_pool.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include "core/limits.hpp"

namespace filterscope::media {

OwnedFrame FramePool::take(Size size, AVPixelFormat format) {
  check_frame_size(size);
  constexpr int kAlignment = 64;  // Vector code also reads up to this far past the last row.
  const auto [width, height] = size;
  const int bytes =
      check_av(av_image_get_buffer_size(format, width, height, kAlignment), "size a frame");
  if (bytes != bytes_) {
    pool_.reset(allocated(av_buffer_pool_init(bytes + kAlignment, nullptr)));
    bytes_ = bytes;
  }
  OwnedFrame frame = make_frame();
  frame->width = width;
  frame->height = height;
  frame->format = format;
  frame->buf[0] = allocated(av_buffer_pool_get(pool_.get()));
  check_av(av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, format, width,
                                height, kAlignment),
           "lay out a frame");
  return frame;
}

}  // namespace filterscope::media
