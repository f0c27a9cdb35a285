#pragma once

#include "backend/backend.hpp"

namespace filterscope {

// Rows of any element in a back end's memory, held in one of its pooled images.
template <typename Element>
class Plane {
 public:
  Plane(Backend& backend, Size size)
      : size_(size),
        image_(backend.acquire(
            {ceil_div<int>(size.width * sizeof(Element), sizeof(Rgba)), size.height})) {}

  View<Element> view() const {
    return {reinterpret_cast<Element*>(image_->view().data), size_.width, size_.height,
            image_->view().pitch};
  }

  // Keeps the elements alive.
  std::shared_ptr<const void> owner() const { return image_; }

  // Waits for the queue, and returns a copy whose elements the host can read.
  Plane to_host(Queue& queue) const {
    Plane copy = *this;
    copy.image_ = std::const_pointer_cast<Image>(queue.to_host(image_));
    return copy;
  }

  // The same for the first element.
  Element fetch(Queue& queue) const { return to_host(queue).view()(0, 0); }

 private:
  Size size_;
  std::shared_ptr<Image> image_;
};

}  // namespace filterscope
