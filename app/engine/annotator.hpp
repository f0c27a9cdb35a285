#pragma once

#include "engine/status.hpp"
#include "engine/tally.hpp"

namespace filterscope {

// Decides what is known about each frame of a source beyond its pixels: its boxes and the rates.
class Annotator {
 public:
  // Throws Error if the input's boxes cannot be read.
  Annotator(const Input& input, const SourceInfo& source);

  Annotations annotate(const SourceFrame& frame);

 private:
  float capture_fps(const FrameTime& time);

  SourceInfo source_;
  RateMeter captures_;
};

}  // namespace filterscope
