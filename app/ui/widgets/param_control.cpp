#include "ui/widgets/param_control.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "core/error.hpp"
#include "core/finally.hpp"
#include "ui/widgets/containers.hpp"
#include "ui/widgets/number_format.hpp"
#include "ui/widgets/slider_scale.hpp"

namespace filterscope {
namespace {

// A field that lies over the last item and takes the keyboard.
std::optional<std::string> typing_popup(const std::string& initial) {
  const Rect rect = last_item_rect();
  ImGui::SetNextWindowPos(ImVec2(rect.x, rect.y));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
  const bool is_open = ImGui::BeginPopup("typing", ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!is_open) return std::nullopt;

  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(rect.width);
  std::string text = initial;
  const bool entered = text_field("##value", text);
  if (entered || ImGui::IsItemDeactivated()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return entered ? std::optional(text) : std::nullopt;
}

std::optional<Value> control(const Param& param, const Number& number, const Value& value,
                             const ParamWidgetOptions& look) {
  const std::string text = to_text(value);
  double position = slider_position(number, std::get<double>(value));
  const std::string shown = (look.is_chosen ? "auto  " : "") + value_text(param, value);
  const bool dragged = slider("slider", param.label, shown, position, look.lit && !look.is_chosen);
  tooltip(param.help,
          fmt::format("{}: {}. Ctrl+click to type it, right-click for {}.", param.key,
                      param.allowed(), param.automatic ? "auto" : to_text(param.initial())));

  const bool wants_to_type = ImGui::GetIO().KeyCtrl && ImGui::IsItemActivated();
  if (wants_to_type) ImGui::OpenPopup("typing");
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) return param.initial();
  if (dragged && !ImGui::IsPopupOpen("typing")) return slider_value(number, position);
  if (const std::optional<std::string> typed = typing_popup(text)) return param.parse(*typed);
  return std::nullopt;
}

// Writes the label at the left of a row, and leaves `width` at its right for the control.
void label_row(const Param& param, float width, bool lit) {
  ImGui::InvisibleButton("label", {ImGui::CalcItemWidth() - width, row_height()});
  draw_text(param.label, inset(last_item_rect(), px(10)), lit ? colour::kText : colour::kMuted);
  tooltip(param.help);
  ImGui::SameLine(0, 0);
}

bool drop_down(const Choice& choice, std::size_t& chosen, float width) {
  if (!begin_drop_down("options", choice.options[chosen], width)) return false;
  const std::size_t before = chosen;
  for (std::size_t i = 0; i < choice.options.size(); ++i) {
    if (menu_row(static_cast<int>(i), {.label = choice.options[i], .selected = i == before}))
      chosen = i;
  }
  ImGui::EndPopup();
  return chosen != before;
}

std::optional<Value> control(const Param& param, const Choice& choice, const Value& value,
                             const ParamWidgetOptions& look) {
  const float width = px(186);
  label_row(param, width, look.lit);
  std::size_t chosen =
      std::ranges::find(choice.options, std::get<std::string>(value)) - choice.options.begin();
  const bool all_fit = std::ranges::all_of(choice.options, [&](const std::string& option) {
    return text_width(option) + px(8) <= width / choice.options.size();
  });
  const bool changed = all_fit ? segments("choice", choice.options, chosen, width)
                               : drop_down(choice, chosen, width);
  tooltip(param.help);
  return changed ? std::optional<Value>(choice.options[chosen]) : std::nullopt;
}

std::optional<Value> control(const Param& param, const Switch& /*kind*/, const Value& value,
                             const ParamWidgetOptions& look) {
  label_row(param, px(28), look.lit);
  bool on = std::get<bool>(value);
  const bool changed = toggle("switch", on);
  tooltip(param.help);
  return changed ? std::optional<Value>(on) : std::nullopt;
}

std::optional<Value> control(const Param& param, const File& /*kind*/, const Value& value,
                             const ParamWidgetOptions& look) {
  label_row(param, px(186), look.lit);
  const std::filesystem::path path = std::get<std::string>(value);
  if (field_button("file", path.empty() ? "Choose…" : path.filename().native(), Icon::folder,
                   px(186)))
    look.choose_file();
  tooltip(param.help, path.native());
  return std::nullopt;
}

std::optional<Value> control(const Param& param, const HexColour& /*kind*/, const Value& value,
                             const ParamWidgetOptions& look) {
  label_row(param, px(186), look.lit);
  const auto [r, g, b] = HexColour::levels_of(std::get<std::string>(value));
  std::array shares{r / 255.0F, g / 255.0F, b / 255.0F};
  ImGui::SetNextItemWidth(px(186));
  const bool changed = ImGui::ColorEdit3(
      "##colour", shares.data(), ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
  if (!changed) return std::nullopt;
  const auto level = [&](int channel) { return std::lround(255 * shares.at(channel)); };
  return fmt::format("{:02X}{:02X}{:02X}", level(0), level(1), level(2));
}

}  // namespace

std::optional<Value> param_control(const Param& param, const Value& value, Toasts& toasts,
                                   const ParamWidgetOptions& look) {
  ImGui::PushID(param.key.c_str());
  const Finally pop(ImGui::PopID);
  try {
    return std::visit([&](const auto& kind) { return control(param, kind, value, look); },
                      param.kind);
  } catch (const UsageError& error) {
    toasts.add({Notice::Level::error, error.what()});
    return std::nullopt;
  }
}

}  // namespace filterscope
