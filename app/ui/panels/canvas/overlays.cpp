#include "ui/panels/canvas/overlays.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {

void draw_chip(std::string_view text, double x, double y, Align side) {
  const double width = text_width(text) + px(20);
  const Rect chip{side == Align::left    ? x
                  : side == Align::right ? x - width
                                         : x - width / 2,
                  y, width, px(24)};
  fill(chip, colour::kVeil, px(12));
  draw_text(text, chip, colour::kText, Align::centre);
}

void draw_banner(const std::string& text, const Rect& area) {
  const float wrap = std::min<float>(px(520), area.width - px(80));
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
  const Rect words{area.centre().x - size.x / 2, area.centre().y - size.y / 2, size.x, size.y};
  fill(inset(words, -px(20), -px(14)), colour::kCard, px(8));
  move_to(words.x, words.y);
  paragraph(text, colour::kText, wrap);
}

void capture_pointer(const Rect& area) {
  move_to(area.x, area.y);
  ImGui::InvisibleButton("picture", ImVec2(std::max(area.width, 1.0), std::max(area.height, 1.0)),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                             ImGuiButtonFlags_MouseButtonRight);
}

bool was_clicked_without_drag() {
  return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
         ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < px(4) * px(4);
}

void zoom_and_pan(ViewTransform& transform, Point pointer, bool has_left_button) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsWindowHovered() && io.MouseWheel != 0) {
    // A wheel clicks in whole steps, and a touchpad glides.
    if (io.MouseWheel == std::round(io.MouseWheel)) {
      transform.zoom_by_steps(static_cast<int>(io.MouseWheel), pointer);
    } else {
      transform.zoom_to(transform.zoom() * std::exp2(io.MouseWheel / 2), pointer);
    }
  }
  if (!ImGui::IsItemActive() || (!has_left_button && io.MouseDown[ImGuiMouseButton_Left])) return;
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    transform.is_fitted()
        ? transform.zoom_to(transform.zoom() < 1 ? 1 : 2 * transform.zoom(), pointer)
        : transform.fit();
  } else if (!ImGui::IsItemActivated()) {
    transform.pan({io.MouseDelta.x, io.MouseDelta.y});
  }
}

std::optional<PixelPosition> pixel_under(const ViewTransform& transform, Point point,
                                         Size picture) {
  const auto [x, y] = transform.pixel_at({point.x + 0.5, point.y + 0.5});
  if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) return std::nullopt;
  return PixelPosition{static_cast<int>(x), static_cast<int>(y)};
}

Rect beside_pointer(double width, double height, const Rect& area, double clearance) {
  const double gap = px(24) + std::min<double>(clearance, px(120));
  const auto start = [gap](double pointer, double length, double first, double end) {
    const double after = pointer + gap;
    return std::round(std::max(after + length <= end ? after : pointer - gap - length, first));
  };
  const ImVec2 pointer = ImGui::GetMousePos();
  return {start(pointer.x, width, area.x, area.right()),
          start(pointer.y, height, area.y, area.bottom()), width, height};
}

}  // namespace filterscope
