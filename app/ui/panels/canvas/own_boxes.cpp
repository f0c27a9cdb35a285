// Drawing, moving and resizing the user's own boxes on the picture.
#include <algorithm>
#include <cmath>

#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

// Between the window's pixels and fractions of the source.
struct PictureMapping {
  Rect picture;
  bool mirror;

  Point fraction_at(ImVec2 pixel) const {
    const double x = std::clamp((pixel.x - picture.x) / picture.width, 0.0, 1.0);
    return {mirror ? 1 - x : x, std::clamp((pixel.y - picture.y) / picture.height, 0.0, 1.0)};
  }
  Rect rect_of(const Box& box) const {
    const double x = mirror ? 1 - box.center_x : box.center_x;
    return {picture.x + (x - box.width / 2) * picture.width,
            picture.y + (box.center_y - box.height / 2) * picture.height, box.width * picture.width,
            box.height * picture.height};
  }
};

// Chooses the topmost box under the pointer, or starts a new one. A corner resizes, about the one
// opposite.
void begin_drag(CanvasState& canvas, std::vector<Box>& boxes, const PictureMapping& mapping) {
  const ImVec2 pointer = ImGui::GetMousePos();
  const Point at = mapping.fraction_at(pointer);
  for (std::size_t i = boxes.size(); i-- > 0;) {
    const Box& box = boxes[i];
    const Rect rect = mapping.rect_of(box);
    if (!is_under_pointer(inset(rect, -px(6), -px(6)))) continue;
    const bool on_corner = std::abs(pointer.x - rect.centre().x) > rect.width / 2 - px(6) &&
                           std::abs(pointer.y - rect.centre().y) > rect.height / 2 - px(6);
    const Point opposite{box.center_x - std::copysign(box.width / 2, at.x - box.center_x),
                         box.center_y - std::copysign(box.height / 2, at.y - box.center_y)};
    canvas.selected_box = i;
    canvas.box_drag = {box, on_corner ? opposite : at, on_corner};
    return;
  }
  constexpr int kCyan = 4;
  canvas.selected_box = boxes.size();
  canvas.box_drag = {boxes.emplace_back(Box{.class_id = kCyan, .name = "own"}), at, true};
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

void draw_handles(const Rect& rect, bool is_selected) {
  const ImU32 ink = is_selected ? colour::kAccent : colour::kText;
  outline(rect, ink, 0);
  for (const double x : {rect.x, rect.right()}) {
    for (const double y : {rect.y, rect.bottom()}) fill(inset({x, y}, -px(4), -px(4)), ink, px(2));
  }
}

}  // namespace

void edit_own_boxes(InputEditor& input, CanvasState& canvas) {
  BoxEdits edits = input.current().edits;
  std::vector<Box>& boxes = edits.own;
  const PictureMapping mapping{canvas.transform.placement(), input.current().mirror};
  if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) begin_drag(canvas, boxes, mapping);

  const std::size_t selected = canvas.selected_box.value_or(SIZE_MAX);
  if (canvas.box_drag && selected < boxes.size()) {
    boxes[selected] = dragged(*canvas.box_drag, mapping.fraction_at(ImGui::GetMousePos()));
    const Rect rect = mapping.rect_of(boxes[selected]);
    const bool is_click = canvas.box_drag->resizes && std::min(rect.width, rect.height) < px(3);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && is_click) {
      boxes.erase(boxes.begin() + static_cast<std::ptrdiff_t>(selected));
      canvas.selected_box.reset();
    }
    input.set_edits(edits);
  }
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) canvas.box_drag.reset();
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    draw_handles(mapping.rect_of(boxes[i]), i == canvas.selected_box);
  }
}

}  // namespace filterscope
