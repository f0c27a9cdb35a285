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

  // Waits for the queue, and returns a copy of the first element.
  Element fetch(Queue& queue) const {
    return *reinterpret_cast<const Element*>(queue.to_host(image_)->view().data);
  }

 private:
  Size size_;
  std::shared_ptr<Image> image_;
};

}  // namespace filterscope
