// The window's controls. Text that they are given is only ever drawn: it is neither a format nor,
// unless it is called `id`, part of an ImGui identifier.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "ui/platform/gui.hpp"
#include "ui/render/view_transform.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/widgets/widget_locations.hpp"

namespace filterscope {

inline constexpr double kTooltipDelaySeconds = 0.5;

// Units of layout as whole device pixels.
float px(float units);
// The height of a button, a slider or a line of a list.
float row_height();

class UseFont {
 public:
  explicit UseFont(Font font) { Gui::current().push_font(font); }
  UseFont(const UseFont&) = delete;
  UseFont& operator=(const UseFont&) = delete;
  ~UseFont() { ImGui::PopFont(); }
};

// An ImGui window that is fixed to a part of ours, for the life of this object.
class Panel {
 public:
  Panel(const char* id, const Rect& area, ImVec2 padding,
        ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel() { ImGui::End(); }
};

// Drawing at a place of the caller's choice, in the current window.
Rect last_item_rect();
Rect inset(const Rect& rect, double x, double y = 0);
void move_to(double x, double y);
void fill(const Rect& rect, ImU32 colour, float rounding = 0);
void outline(const Rect& rect, ImU32 colour, float rounding);
float text_width(std::string_view text);
enum class Align : std::uint8_t { left, centre, right };
// One line, centred in the height of `rect` and cut short with an ellipsis if it is too wide.
void draw_text(std::string_view text, const Rect& rect, ImU32 colour, Align align = Align::left);

// Items in ImGui's flow. Each that returns a bool says whether it was clicked or changed.
void paragraph(std::string_view text, ImU32 colour = colour::kText, float wrap_width = 0);
// One line, as high as a button; as wide as the text unless `width` is given.
void caption(std::string_view text, ImU32 colour = colour::kMuted, float width = 0);
// The same, in the strong font.
void heading(std::string_view text, float width = 0);
// A line of a card, with a muted name at its left and a value at its right.
void fact(std::string_view name, std::string_view value, ImU32 colour = colour::kText);
// For the last item, once the pointer has rested on it.
void tooltip(std::string_view text, std::string_view detail = {});

struct Button {
  enum class Kind : std::uint8_t { quiet, raised, primary };

  Icon icon = Icon::none;
  std::string_view label;
  Kind kind = Kind::quiet;
  bool enabled = true;
  bool on = false;
  float width = 0;  // At least.
  ImU32 icon_colour = 0;
};
float width_of(const Button& look);
bool button(const char* id, const Button& look);

// A line of a menu or a list, as wide as there is room.
struct ListRow {
  Icon icon = Icon::none;
  std::string_view label;
  std::string_view detail;
  bool selected = false;
  bool enabled = true;
};
bool list_row(int id, const ListRow& look);

bool toggle(const char* id, bool& on);
// Buttons side by side, of which one is chosen.
bool segments(const char* id, std::span<const std::string> options, std::size_t& chosen,
              float width);
// A bar that is filled up to `position`, from 0 to 1, with its label and value written on it.
bool slider(const char* id, std::string_view label, std::string_view value, double& position,
            bool lit = true);
bool is_under_pointer(const Rect& rect);
// Where the pointer is along a rectangle, from 0 to 1.
double pointer_along(const Rect& rect);

// Returns whether Enter was pressed. `id` starts with ##.
bool text_field(const char* id, std::string& text, const char* hint = "");

bool was_pressed(int key);

}  // namespace filterscope
