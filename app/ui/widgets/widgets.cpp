#include "ui/widgets/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace filterscope {
namespace {

constexpr float kIconWidth = 16;

ImVec2 top_left(const Rect& rect) {
  return ImVec2(std::round(rect.x), std::round(rect.y));
}

ImVec2 bottom_right(const Rect& rect) {
  return ImVec2(std::round(rect.right()), std::round(rect.bottom()));
}

std::string shortened(std::string_view text, double width) {
  if (text_width(text) <= width) return std::string(text);
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(width - text_width("…"), 1.0), 0,
                                  text.data(), text.data() + text.size(), &end);
  return std::string(text.data(), end) + "…";
}

void highlight_last_item(const Rect& rect) {
  if (!ImGui::IsItemHovered()) return;
  fill(rect, ImGui::IsItemActive() ? colour::kPress : colour::kHover, px(6));
}

ImU32 background_of(const Button& look) {
  if (look.on) return colour::kAccentSoft;
  if (look.kind == Button::Kind::quiet) return IM_COL32_BLACK_TRANS;
  return look.kind == Button::Kind::primary && look.enabled ? colour::kAccentSolid
                                                            : colour::kRaised;
}

float content_width(const Button& look) {
  const bool has_icon = look.icon != Icon::none;
  return (has_icon ? px(kIconWidth) : 0) + (has_icon && !look.label.empty() ? px(7) : 0) +
         text_width(look.label);
}

}  // namespace

float px(float units) {
  return std::max(std::round(units * Gui::current().scale()), units > 0 ? 1.0F : 0.0F);
}

float row_height() {
  return px(28);
}

Panel::Panel(const char* id, const Rect& area, ImVec2 padding, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(top_left(area));
  ImGui::SetNextWindowSize(ImVec2(area.width, area.height));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(px(padding.x), px(padding.y)));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(3);
}

Rect last_item_rect() {
  const ImVec2 corner = ImGui::GetItemRectMin();
  return {corner.x, corner.y, ImGui::GetItemRectSize().x, ImGui::GetItemRectSize().y};
}

Rect inset(const Rect& rect, double x, double y) {
  return {rect.x + x, rect.y + y, rect.width - 2 * x, rect.height - 2 * y};
}

void move_to(double x, double y) {
  ImGui::SetCursorScreenPos(top_left({x, y}));
}

void fill(const Rect& rect, ImU32 colour, float rounding) {
  ImGui::GetWindowDrawList()->AddRectFilled(top_left(rect), bottom_right(rect), colour, rounding);
}

void outline(const Rect& rect, ImU32 colour, float rounding) {
  ImGui::GetWindowDrawList()->AddRect(top_left(rect), bottom_right(rect), colour, rounding);
}

float text_width(std::string_view text) {
  return text.empty() ? 0 : ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

void draw_text(std::string_view text, const Rect& rect, ImU32 colour, Align align) {
  const std::string shown = shortened(text, rect.width);
  const double spare = rect.width - text_width(shown);
  const double x = rect.x + (align == Align::left ? 0 : align == Align::right ? spare : spare / 2);
  const double y = rect.y + std::floor((rect.height - ImGui::GetFontSize()) / 2);
  ImGui::GetWindowDrawList()->AddText(top_left({x, y}), colour, shown.c_str());
}

void paragraph(std::string_view text, ImU32 colour, float wrap_width) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::PushTextWrapPos(wrap_width > 0 ? ImGui::GetCursorPosX() + wrap_width : 0);
  ImGui::TextUnformatted(std::string(text).c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void caption(std::string_view text, ImU32 colour, float width) {
  ImGui::Dummy({width > 0 ? width : text_width(text), row_height()});
  draw_text(text, last_item_rect(), colour);
}

void heading(std::string_view text, float width) {
  const UseFont font(Font::strong);
  caption(text, colour::kText, width);
}

void fact(std::string_view name, std::string_view value, ImU32 colour) {
  ImGui::PushID(name.data(), name.data() + name.size());
  ImGui::InvisibleButton("fact", {ImGui::CalcItemWidth(), px(20)});
  ImGui::PopID();
  const Rect line = last_item_rect();
  const double taken = text_width(name) + px(12);
  draw_text(name, line, colour::kMuted);
  draw_text(value, {line.x + taken, line.y, line.width - taken, line.height}, colour, Align::right);
}

void tooltip(std::string_view text, std::string_view detail) {
  if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
  if (Gui::current().hover_seconds() < kTooltipDelaySeconds) return;
  const UseFont font(Font::body);
  ImGui::BeginTooltip();
  paragraph(text, colour::kText, px(300));
  if (!detail.empty()) paragraph(detail, colour::kMuted, px(300));
  ImGui::EndTooltip();
}

float width_of(const Button& look) {
  return std::max(look.width, content_width(look) + 2 * px(look.label.empty() ? 6 : 10));
}

bool button(const char* id, const Button& look) {
  const bool clicked = ImGui::InvisibleButton(id, {width_of(look), row_height()});
  const Rect rect = last_item_rect();
  note_control(look.label.empty() ? id : look.label, rect);
  fill(rect, background_of(look), px(6));
  if (look.enabled) highlight_last_item(rect);

  const bool is_lit = ImGui::IsItemHovered() || look.on || look.kind != Button::Kind::quiet;
  const ImU32 ink = look.icon_colour != 0 ? look.icon_colour
                    : is_lit              ? colour::kText
                                          : colour::kMuted;
  const Rect content = inset(rect, std::floor((rect.width - content_width(look)) / 2));
  draw_icon(look.icon, ImVec2(content.x + px(kIconWidth) / 2, rect.centre().y),
            look.enabled ? ink : colour::kFaint);
  draw_text(look.label, content, look.enabled ? colour::kText : colour::kFaint, Align::right);
  return clicked && look.enabled;
}

bool list_row(int id, const ListRow& look) {
  ImGui::PushID(id);
  const bool clicked = ImGui::InvisibleButton(
      "row", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), row_height()});
  ImGui::PopID();
  note_control(look.label, last_item_rect());
  const Rect rect = last_item_rect();
  if (look.selected) fill(rect, colour::kAccentSoft, px(6));
  if (look.enabled) highlight_last_item(rect);

  Rect line = inset(rect, px(8));
  draw_text(look.detail, line, colour::kMuted, Align::right);
  if (!look.detail.empty()) line.width -= text_width(look.detail) + px(12);
  if (look.icon != Icon::none) {
    draw_icon(look.icon, ImVec2(line.x + px(8), line.centre().y), colour::kMuted);
    line.x += px(25);
    line.width -= px(25);
  }
  draw_text(look.label, line, look.enabled ? colour::kText : colour::kFaint);
  return clicked && look.enabled;
}

bool toggle(const char* id, bool& on) {
  const bool clicked = ImGui::InvisibleButton(id, {px(28), row_height()});
  note_control(id, last_item_rect());
  if (clicked) on = !on;
  const Rect track = inset(last_item_rect(), 0, px(6));
  const float radius = track.height / 2;
  fill(track, on ? colour::kAccentSolid : colour::kRaised, radius);
  if (ImGui::IsItemHovered()) fill(track, colour::kHover, radius);
  ImGui::GetWindowDrawList()->AddCircleFilled(
      ImVec2(on ? track.right() - radius : track.x + radius, track.centre().y), radius - px(2),
      on ? colour::kText : colour::kMuted, 24);
  return clicked;
}

bool segments(const char* id, std::span<const std::string> options, std::size_t& chosen,
              float width) {
  const bool clicked = ImGui::InvisibleButton(id, {width, row_height()});
  const Rect rect = last_item_rect();
  const std::size_t before = chosen;
  const auto pointed =
      std::min(static_cast<std::size_t>(pointer_along(rect) * options.size()), options.size() - 1);
  if (clicked) chosen = pointed;

  fill(rect, colour::kField, px(6));
  const double each = rect.width / options.size();
  for (std::size_t i = 0; i < options.size(); ++i) {
    const Rect cell = inset({rect.x + i * each, rect.y, each, rect.height}, px(2), px(2));
    note_control(options[i], cell);
    const bool is_lit = i == chosen || (ImGui::IsItemHovered() && i == pointed);
    if (i == chosen) fill(cell, colour::kRaised, px(5));
    draw_text(options[i], cell, is_lit ? colour::kText : colour::kMuted, Align::centre);
  }
  return chosen != before;
}

bool slider(const char* id, std::string_view label, std::string_view value, double& position,
            bool lit) {
  ImGui::InvisibleButton(id, {ImGui::CalcItemWidth(), row_height()});
  const Rect rect = last_item_rect();
  note_control(label, rect);
  const Rect travel = inset(rect, px(4));
  const bool is_engaged = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (is_engaged) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

  const double edge = std::round(travel.x + position * travel.width);
  fill(rect, colour::kField, px(6));
  ImGui::PushClipRect(top_left(rect), ImVec2(position < 1 ? edge : rect.right(), rect.bottom()),
                      true);
  fill(rect, lit ? colour::kAccentSoft : colour::kLine, px(6));
  ImGui::PopClipRect();
  if (is_engaged) {
    fill(rect, colour::kHover, px(6));
    fill({edge - px(1), rect.y + px(3), 2 * px(1), rect.height - 2 * px(3)}, colour::kAccent);
  }
  const ImU32 ink = lit ? colour::kText : colour::kMuted;
  draw_text(label, inset(rect, px(10)), ink);
  draw_text(value, inset(rect, px(10)), ink, Align::right);

  if (!ImGui::IsItemActive()) return false;
  position = pointer_along(travel);
  return true;
}

bool is_under_pointer(const Rect& rect) {
  return ImGui::IsMouseHoveringRect(top_left(rect), bottom_right(rect), /*clip=*/false);
}

double pointer_along(const Rect& rect) {
  return std::clamp((ImGui::GetMousePos().x - rect.x) / std::max(rect.width, 1.0), 0.0, 1.0);
}

bool text_field(const char* id, std::string& text, const char* hint) {
  return ImGui::InputTextWithHint(
      id, hint, &text, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
}

bool was_pressed(int key) {
  return Gui::current().key() == KeyPress{key};
}

}  // namespace filterscope
