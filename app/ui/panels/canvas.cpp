#include <algorithm>
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace filterscope {
namespace {

void draw_chip(std::string_view text, double x, double y, Align side) {
  const double width = text_width(text) + px(20);
  const Rect chip{side == Align::left ? x : x - width, y, width, px(24)};
  fill(chip, colour::kVeil, px(12));
  draw_text(text, chip, colour::kText, Align::centre);
}

// It is submitted before the canvas, so it gets the pointer first.
void draw_wipe(Wipe& wipe, const Rect& area) {
  const double x = area.x + std::round(area.width * wipe.position);
  move_to(x - px(12), area.y);
  ImGui::InvisibleButton("wipe", ImVec2(px(24), std::max(area.height, 1.0)));
  const bool is_engaged = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (is_engaged) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) wipe.position = pointer_along(area);

  const ImU32 ink = is_engaged ? colour::kAccent : colour::kText;
  const ImVec2 middle(x, area.centre().y);
  fill({x - px(1), area.y, 2 * px(1), area.height}, ink);
  ImGui::GetWindowDrawList()->AddCircleFilled(middle, px(14), ink, 32);
  draw_icon(Icon::left, {middle.x - px(5), middle.y}, colour::kField);
  draw_icon(Icon::right, {middle.x + px(5), middle.y}, colour::kField);
  draw_chip("Before", x - px(10), area.bottom() - px(36), Align::right);
  draw_chip("After", x + px(10), area.bottom() - px(36), Align::left);
}

void zoom_and_pan(ViewTransform& view, bool has_left_button) {
  const ImGuiIO& io = ImGui::GetIO();
  const Point pointer{io.MousePos.x, io.MousePos.y};
  if (ImGui::IsWindowHovered() && io.MouseWheel != 0) {
    // A wheel clicks in whole steps, and a touchpad glides.
    if (io.MouseWheel == std::round(io.MouseWheel)) {
      view.zoom_by_steps(static_cast<int>(io.MouseWheel), pointer);
    } else {
      view.zoom_to(view.zoom() * std::exp2(io.MouseWheel / 2), pointer);
    }
  }
  if (!ImGui::IsItemActive() || (!has_left_button && io.MouseDown[ImGuiMouseButton_Left])) return;
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    view.is_fitted() ? view.zoom_to(view.zoom() < 1 ? 1 : 2 * view.zoom(), pointer) : view.fit();
  } else if (!ImGui::IsItemActivated()) {
    view.pan({io.MouseDelta.x, io.MouseDelta.y});
  }
}

void draw_banner(const std::string& text, const Rect& area) {
  const float wrap = std::min<float>(px(520), area.width - px(80));
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
  const Rect words{area.centre().x - size.x / 2, area.centre().y - size.y / 2, size.x, size.y};
  fill(inset(words, -px(20), -px(14)), colour::kCard, px(8));
  move_to(words.x, words.y);
  paragraph(text, colour::kText, wrap);
}

}  // namespace

void draw_canvas(Workspace& workspace, const Rect& area) {
  const Panel panel("canvas", area, {0, 0},
                    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                        ImGuiWindowFlags_NoScrollWithMouse);
  const EngineStatus& status = workspace.status;
  if (!status.interruption.empty()) fill(area, colour::kVeil);
  if (workspace.shown) {
    workspace.view.arrange(area, workspace.shown->after.image->size());
    if (workspace.wipe.is_on) draw_wipe(workspace.wipe, area);
    move_to(area.x, area.y);
    ImGui::InvisibleButton("picture", ImVec2(std::max(area.width, 1.0), std::max(area.height, 1.0)),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    zoom_and_pan(workspace.view, !workspace.draws_boxes);
    if (workspace.draws_boxes) edit_own_boxes(workspace);
  }
  if (!status.interruption.empty()) {
    draw_banner(status.interruption, area);
  } else if (!status.opening.empty()) {
    draw_chip("Opening…", area.x + px(12), area.y + px(12), Align::left);
  } else if (!workspace.shown && status.busy) {
    draw_banner("Filtering the first frame…", area);
  }
}

}  // namespace filterscope
