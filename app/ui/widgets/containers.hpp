// Cards, menus and dialogs.
#pragma once

#include <functional>
#include <optional>

#include "ui/widgets/widgets.hpp"

namespace filterscope {

// Draws the content on a rounded background as wide as there is room, and returns where that is.
Rect card(const std::function<void()>& content);

// A field that shows what was chosen. Returns whether it was clicked.
bool field_button(const char* id, std::string_view chosen, Icon icon, float width);

// If one of these returns true, end it with ImGui::EndPopup().
// The menu that ImGui::OpenPopup(id) opened, under the last item.
bool begin_menu(const char* id, float width);
// A field that shows `chosen`, and opens its own menu.
bool begin_drop_down(const char* id, std::string_view chosen, float width);
// The dialog that ImGui::OpenPopup(id) opened. `size` is in units of layout.
bool begin_dialog(const char* id, std::string_view title, ImVec2 size);

// A dialog's last line. Once a button is clicked it closes the dialog, and returns whether that was
// the second. Escape is the first.
std::optional<bool> choose_between(std::string_view first, std::string_view second);

// A line of a menu, which closes it when clicked.
bool menu_row(int id, const ListRow& look);

}  // namespace filterscope
