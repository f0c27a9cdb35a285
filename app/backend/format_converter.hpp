#pragma once

#include <memory>

#include "backend/backend.hpp"

namespace filterscope {

// Changes the depth and colour space of a back end's images. It belongs to its queue's thread.
class FormatConverter {
 public:
  explicit FormatConverter(Backend& backend) : backend_(backend) {}

  // Returns the image itself if that will do, and otherwise waits for the queue. HDR is
  // tone-mapped.
  std::shared_ptr<const Image> convert(std::shared_ptr<const Image> image,
                                       const PixelFormat& format, Queue& queue);
  std::shared_ptr<const Image> to_8_bit_srgb(std::shared_ptr<const Image> image, Queue& queue) {
    return convert(std::move(image), {}, queue);
  }

 private:
  Backend& backend_;
  TransformCache transforms_;
};

}  // namespace filterscope
