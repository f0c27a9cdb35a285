#include "ui/widgets/containers.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace filterscope {

Rect card(const std::function<void()>& content) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  // The card's height is known only after the content, so it goes on a layer below.
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.ChannelsSplit(2);
  list.ChannelsSetCurrent(1);
  move_to(corner.x + px(10), corner.y + px(6));
  ImGui::BeginGroup();
  ImGui::PushItemWidth(width - 2 * px(10));
  content();
  ImGui::PopItemWidth();
  ImGui::EndGroup();

  const Rect plate{corner.x, corner.y, width, last_item_rect().bottom() + px(8) - corner.y};
  list.ChannelsSetCurrent(0);
  fill(plate, colour::kCard, px(8));
  list.ChannelsMerge();
  move_to(corner.x, plate.bottom() + px(4));
  ImGui::Dummy({0, 0});
  return plate;
}

bool begin_menu(const char* id, float width) {
  const Rect item = last_item_rect();
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const bool drops = item.centre().y < window.y * 0.6;
  const float y = drops ? item.bottom() + px(4) : item.y - px(4);
  ImGui::SetNextWindowPos(ImVec2(std::min<float>(item.x, window.x - width - px(8)), y),
                          ImGuiCond_Always, ImVec2(0, drops ? 0 : 1));
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, (drops ? window.y - y : y) - px(8)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(px(6), px(6)));
  const bool is_open = ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (is_open && was_pressed(GLFW_KEY_ESCAPE)) ImGui::CloseCurrentPopup();
  return is_open;
}

bool field_button(const char* id, std::string_view chosen, Icon icon, float width) {
  const bool clicked = ImGui::InvisibleButton(id, {width, row_height()});
  const Rect rect = last_item_rect();
  note_control(chosen, rect);
  fill(rect, colour::kField, px(6));
  if (ImGui::IsItemHovered()) fill(rect, colour::kHover, px(6));
  draw_text(chosen, {rect.x + px(10), rect.y, rect.width - px(36), rect.height}, colour::kText);
  draw_icon(icon, ImVec2(rect.right() - px(14), rect.centre().y), colour::kMuted);
  return clicked;
}

bool begin_drop_down(const char* id, std::string_view chosen, float width) {
  if (field_button(id, chosen, Icon::down, width)) ImGui::OpenPopup(id);
  return begin_menu(id, width);
}

bool begin_dialog(const char* id, std::string_view title, ImVec2 size) {
  if (!ImGui::IsPopupOpen(id)) return false;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(
      {std::min(px(size.x), window.x - px(24)), std::min(px(size.y), window.y - px(24))});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(px(16), px(14)));
  const bool is_open = ImGui::BeginPopupModal(
      id, nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  if (!is_open) return false;
  const UseFont font(Font::title);
  caption(title, colour::kText, ImGui::GetContentRegionAvail().x);
  ImGui::Dummy({0, 0});
  return true;
}

std::optional<bool> choose_between(std::string_view first, std::string_view second) {
  const Button no{.label = first, .kind = Button::Kind::raised, .width = px(110)};
  const Button yes{.label = second, .kind = Button::Kind::primary, .width = px(110)};
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  move_to(corner.x + room.x - width_of(no) - width_of(yes) - px(8),
          corner.y + room.y - row_height());
  const bool refuses = button("first", no) || was_pressed(GLFW_KEY_ESCAPE);
  ImGui::SameLine(0, px(8));
  const bool accepts = button("second", yes);
  if (!refuses && !accepts) return std::nullopt;
  ImGui::CloseCurrentPopup();
  return accepts;
}

bool menu_row(int id, const ListRow& look) {
  const bool clicked = list_row(id, look);
  if (clicked) ImGui::CloseCurrentPopup();
  return clicked;
}

}  // namespace filterscope
