#include "filters/runtime/reframe.hpp"

#include "backend/plane.hpp"

namespace filterscope {

void reframe(Frame& frame, Viewport viewport, Backend& backend, Queue& queue) {
  for (std::vector<Box>* boxes : {&frame.annotations.boxes, &frame.annotations.also_hidden}) {
    for (Box& box : *boxes) {
      box.center_x = (box.center_x - viewport.left) / viewport.width;
      box.center_y = (box.center_y - viewport.top) / viewport.height;
      box.width /= viewport.width;
      box.height /= viewport.height;
    }
  }
  if (!frame.person) return;
  const Plane<std::uint8_t> moved(backend, frame.image->size());
  queue.dispatch(
      [&](auto& context) { resample(frame.person->cover, viewport, moved.view(), context); });
  // Enqueued work still reads the old mask.
  frame.person = {moved.view(), std::make_shared<std::array<std::shared_ptr<const void>, 2>>(
                                    std::array{moved.owner(), frame.person->owner})};
}

}  // namespace filterscope
