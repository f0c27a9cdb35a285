#pragma once

#include "backend/format_converter.hpp"
#include "engine/reading/uploader.hpp"

namespace filterscope {

// Reads a clip's frames as a detector sees them, in 8-bit sRGB on the back end, and passes over
// damage in silence. It belongs to one thread at a time, and its functions throw Error.
class ClipFrameReader {
 public:
  ClipFrameReader(Backend& backend, const std::string& clip, const std::stop_token& stop);

  const SourceInfo& info() const { return source_->info(); }
  Queue& queue() { return *queue_; }
  // The next frame, or the one that the scan numbered `index`. Empty at the end, or after a stop.
  std::optional<Frame> read(const std::stop_token& stop, std::optional<std::int64_t> index = {},
                            const ClipTracks* scanned = nullptr);

 private:
  std::unique_ptr<Source> source_;
  Uploader uploader_;
  FormatConverter converter_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace filterscope
