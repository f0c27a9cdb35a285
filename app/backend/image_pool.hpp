#pragma once

#include <memory>

#include "core/image.hpp"

namespace filterscope {

// Recycles images, so that a warm pipeline allocates nothing. Any thread may use it, and its images
// may outlive it.
class ImagePool {
 public:
  ImagePool(Memory memory, Allocate allocate);

  std::shared_ptr<Image> acquire(Size size, const PixelFormat& format = {});

 private:
  struct Shelf;

  Memory memory_;
  Allocate allocate_;
  std::shared_ptr<Shelf> shelf_;
};

}  // namespace filterscope
