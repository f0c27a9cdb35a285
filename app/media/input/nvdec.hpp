// Decoding on the GPU.
#pragma once

#include <memory>

#include "media/ffmpeg/av.hpp"

namespace filterscope::media {

// FFmpeg's handle on the CUDA context that the back end uses.
class Nvdec {
 public:
  virtual ~Nvdec() = default;

  virtual AVBufferRef* device() const = 0;
  // Copies a frame out of the decoder's few surfaces, and waits. Any stream may read the copy, and
  // it may be kept for as long as is needed.
  virtual OwnedFrame detach(const AVFrame& frame) = 0;
};

// Null where software is the better choice. FILTERSCOPE_DECODER overrides that choice; if it asks
// for NVDEC and there is none, this throws Error. `bits_per_frame` is 0 if unknown.
std::shared_ptr<Nvdec> choose_nvdec(const AVCodecParameters& stream, double bits_per_frame);

#if FILTERSCOPE_WITH_CUDA
// Throws Error.
std::shared_ptr<Nvdec> open_nvdec();
#endif

}  // namespace filterscope::media
