// What holds the window's controls: cards, menus and dialogs.
#pragma once

#include <functional>

#include "ui/widgets.hpp"

namespace filterscope {

// Draws the content on a rounded plate as wide as there is room, and returns where that is.
Rect card(const std::function<void()>& content);

// If one of these returns true, end it with ImGui::EndPopup().
// The menu that ImGui::OpenPopup(id) opened, under the last item.
bool begin_menu(const char* id, float width);
// A field that shows `chosen`, and opens its own menu.
bool begin_drop_down(const char* id, std::string_view chosen, float width);
// The dialog that ImGui::OpenPopup(id) opened. `size` is in units of layout.
bool begin_dialog(const char* id, std::string_view title, ImVec2 size);

// A line of a menu, which closes it when clicked.
bool menu_row(int id, const Row& look);

}  // namespace filterscope
