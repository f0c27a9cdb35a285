#pragma once

#include <optional>

#include "backend/format_converter.hpp"
#include "engine/reading/uploader.hpp"

namespace filterscope {

// Reads the image, or the looping clip, that a stage puts behind the person. It belongs to one
// thread.
class BackdropReader {
 public:
  BackdropReader(Backend& backend, std::string path);

  // The picture for the frame's time, scaled to cover its image. A failure is not tried again.
  Backdrop backdrop_for(const Frame& frame, const std::stop_token& stop);

 private:
  // Returns whether `decoded_` has changed.
  bool advance_to(double seconds, const std::stop_token& stop);
  std::shared_ptr<const Image> fitted_to(const Image& image);

  Backend& backend_;
  std::string path_;
  std::unique_ptr<Source> source_;
  std::optional<std::int64_t> length_;  // Frames.
  Uploader uploader_;
  FormatConverter converter_;
  std::unique_ptr<Queue> queue_;
  std::optional<Frame> decoded_;
  Backdrop last_;
};

}  // namespace filterscope
