// Drawing, moving and resizing the user's own boxes on the picture.
#include <algorithm>
#include <cmath>

#include "ui/panels/canvas/picture_mapping.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

// Chooses the topmost box under the pointer, or starts a new one. A corner resizes, about the one
// opposite.
void begin_drag(CanvasState& canvas, std::vector<DrawnBox>& boxes, const PictureMapping& mapping,
                std::int64_t frame) {
  const ImVec2 pointer = ImGui::GetMousePos();
  const Point at = mapping.fraction_at(pointer);
  for (std::size_t i = boxes.size(); i-- > 0;) {
    if (!boxes[i].spans(frame) && i != canvas.selected_box) continue;
    const Box box = boxes[i].box_at(frame);
    const Rect rect = mapping.rect_of(box);
    if (!is_under_pointer(inset(rect, -px(6), -px(6)))) continue;
    const bool on_corner = std::abs(pointer.x - rect.centre().x) > rect.width / 2 - px(6) &&
                           std::abs(pointer.y - rect.centre().y) > rect.height / 2 - px(6);
    const Point opposite{box.center_x - std::copysign(box.width / 2, at.x - box.center_x),
                         box.center_y - std::copysign(box.height / 2, at.y - box.center_y)};
    canvas.selected_box = i;
    canvas.box_drag = {box, on_corner ? opposite : at, on_corner, frame};
    return;
  }
  constexpr int kCyan = 4;
  canvas.selected_box = boxes.size();
  const Box box{.class_id = kCyan, .name = "own"};
  boxes.push_back({{{frame, box}}});
  canvas.box_drag = {box, at, true, frame};
}

Box dragged(const BoxDrag& drag, Point at) {
  Box box = drag.start;
  if (drag.resizes) {
    box.center_x = static_cast<float>(at.x + drag.grip.x) / 2;
    box.center_y = static_cast<float>(at.y + drag.grip.y) / 2;
    box.width = static_cast<float>(std::abs(at.x - drag.grip.x));
    box.height = static_cast<float>(std::abs(at.y - drag.grip.y));
  } else {
    box.center_x += static_cast<float>(at.x - drag.grip.x);
    box.center_y += static_cast<float>(at.y - drag.grip.y);
  }
  return box;
}

void draw_handles(const Rect& rect, ImU32 ink) {
  outline(rect, ink, 0);
  for (const double x : {rect.x, rect.right()}) {
    for (const double y : {rect.y, rect.bottom()}) fill(inset({x, y}, -px(4), -px(4)), ink, px(2));
  }
}

}  // namespace

void edit_own_boxes(SourceSettingsEditor& input, CanvasState& canvas,
                    const EngineSnapshot& snapshot) {
  BoxEdits edits = input.current().edits;
  std::vector<DrawnBox>& boxes = edits.own;
  const PictureMapping mapping{canvas.transform.placement(), input.current().mirror};
  // Where no frame can be gone back to, a box has one place for all of them.
  const std::int64_t frame = snapshot.can_seek() ? snapshot.frame() : 0;
  if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) begin_drag(canvas, boxes, mapping, frame);

  const std::size_t selected = canvas.selected_box.value_or(SIZE_MAX);
  if (canvas.box_drag && selected < boxes.size()) {
    BoxDrag& drag = *canvas.box_drag;
    // A click that only chooses a box makes no keyframe.
    const ImVec2 pressed = ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left];
    drag.has_moved |= pressed.x != ImGui::GetMousePos().x || pressed.y != ImGui::GetMousePos().y;
    if (drag.has_moved)
      boxes[selected].keyframes[drag.keyframe] =
          dragged(drag, mapping.fraction_at(ImGui::GetMousePos()));
    const Rect rect = mapping.rect_of(boxes[selected].box_at(drag.keyframe));
    const bool is_click = drag.resizes && std::min(rect.width, rect.height) < px(3);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && is_click) {
      boxes.erase(boxes.begin() + static_cast<std::ptrdiff_t>(selected));
      canvas.selected_box.reset();
    }
    input.set_edits(edits);
  }
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) canvas.box_drag.reset();
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Rect rect = mapping.rect_of(boxes[i].box_at(frame));
    if (boxes[i].spans(frame)) {
      draw_handles(rect, i == canvas.selected_box ? colour::kAccent : colour::kText);
    } else if (i == canvas.selected_box) {
      draw_handles(rect, colour::kFaint);
    }
  }
}

}  // namespace filterscope
