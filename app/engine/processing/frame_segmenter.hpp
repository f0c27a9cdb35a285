#pragma once

#include <memory>

#include "backend/format_converter.hpp"
#include "backend/plane.hpp"

namespace filterscope {

class PersonSegmenter;

// What the network makes of one frame. It depends on no other frame.
struct Segmentation {
  std::shared_ptr<const Image> picture;  // The frame's image as 8-bit sRGB.
  Plane<float> probability;              // Of a person, at the network's resolution.
};

// Prepares a frame's image for the network, and runs that. It belongs to its queue's thread.
class FrameSegmenter {
 public:
  FrameSegmenter(Backend& backend, Queue& queue)
      : backend_(backend), queue_(queue), converter_(backend) {}

  // The result is ready. Throws Error.
  Segmentation segment(std::shared_ptr<const Image> image, PersonSegmenter& network);

 private:
  float gain_for(const Image& image);

  Backend& backend_;
  Queue& queue_;
  FormatConverter converter_;
};

}  // namespace filterscope
