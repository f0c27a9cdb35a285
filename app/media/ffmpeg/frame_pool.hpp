#pragma once

#include "media/ffmpeg/av.hpp"

namespace filterscope::media {

// Hands out uninitialised host frames, and reuses their memory while the size and format last. A
// frame may outlive its pool, and be freed on any thread.
class FramePool {
 public:
  OwnedFrame take(Size size, AVPixelFormat format);

 private:
  std::unique_ptr<AVBufferPool, FreeWith<av_buffer_pool_uninit>> pool_;
  int bytes_ = 0;
};

}  // namespace filterscope::media
