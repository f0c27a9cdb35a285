#include <GLFW/glfw3.h>

#include <utility>

#include "ui/panels/panels.hpp"

namespace filterscope {

void draw_key_list(bool& is_wanted) {
  if (std::exchange(is_wanted, false)) ImGui::OpenPopup("keys");
  if (!begin_dialog("keys", "Keys", {760, 600})) return;

  std::vector<std::pair<std::string_view, std::string_view>> rows;
  for (const Command* command : keyed_commands())
    rows.emplace_back(command->key_name, command->label);
  rows.insert(rows.end(), {{"Hold O", "Show the original"},
                           {"Wheel", "Zoom about the pointer"},
                           {"Drag", "Move the picture"},
                           {"Ctrl+click", "Type a slider's value"},
                           {"Right-click", "Reset a slider"},
                           {"Drop a file", "Open it"}});

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const std::size_t in_column = ceil_div<std::size_t>(rows.size(), 2);
  const double height = (room.y - row_height()) / in_column;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double x = corner.x + (i < in_column ? 0 : room.x / 2);
    const double y = corner.y + (i % in_column) * height;
    draw_text(rows[i].first, {x, y, px(104), height}, colour::kAccent, Align::right);
    draw_text(rows[i].second, {x + px(118), y, room.x / 2 - px(118), height}, colour::kText);
  }
  move_to(corner.x + room.x - px(84), corner.y + room.y - row_height());
  if (button("close", {.label = "Close", .kind = Button::Kind::raised, .width = px(84)}) ||
      was_pressed(GLFW_KEY_ESCAPE)) {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace filterscope
