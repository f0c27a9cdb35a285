#include "filters/runtime/reframe.hpp"

#include "backend/plane.hpp"

namespace filterscope {

void reframe(Frame& frame, const StageConfig& stage, Viewport viewport, Backend& backend,
             Queue& queue) {
  // They cannot follow a picture of which only a part has moved, so later stages hide all.
  if (stage.choice("region") != "all") {
    frame.annotations.boxes_missing = true;
    frame.set_person({.problem = "an earlier stage has moved a part of the picture"});
    return;
  }
  for (std::vector<Box>* boxes : {&frame.annotations.boxes, &frame.annotations.also_hidden}) {
    for (Box& box : *boxes) {
      box.center_x = (box.center_x - viewport.left) / viewport.width;
      box.center_y = (box.center_y - viewport.top) / viewport.height;
      box.width /= viewport.width;
      box.height /= viewport.height;
    }
  }
  const std::optional<Mask> mask = frame.person().mask;
  if (!mask) return;
  const Plane<std::uint8_t> moved(backend, frame.image->size());
  queue.dispatch(
      [&](auto& context) { resample_nearest(mask->cover, viewport, moved.view(), context); });
  // Enqueued work still reads the old mask.
  using Owners = std::array<std::shared_ptr<const void>, 2>;
  frame.set_person(
      {Mask{moved.view(), std::make_shared<Owners>(Owners{moved.owner(), mask->owner})}});
}

}  // namespace filterscope
