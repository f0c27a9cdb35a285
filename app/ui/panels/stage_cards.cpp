#include <fmt/core.h>

#include <algorithm>

#include "core/limits.hpp"
#include "filters/registry.hpp"
#include "ui/containers.hpp"
#include "ui/panels/panels.hpp"
#include "ui/param_control.hpp"

namespace filterscope {
namespace {

struct CardOutcome {
  Rect rect;
  bool is_held = false;
  bool is_removed = false;
};

std::string time_text(float milliseconds) {
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 1 ? 2 : milliseconds < 100 ? 1 : 0);
}

void draw_header(Workspace& workspace, StageConfig& stage, CardOutcome& outcome) {
  const float width = ImGui::CalcItemWidth();
  toggle("enabled", stage.enabled);
  tooltip("Switch this stage on or off");
  ImGui::SameLine(0, px(8));

  ImGui::InvisibleButton("title", {width - 3 * px(28) - px(8), row_height()});
  outcome.is_held = ImGui::IsItemActive();
  if (ImGui::IsItemHovered() || outcome.is_held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  tooltip(stage.type().summary, "Drag to reorder.");
  if (const auto time = workspace.milliseconds.find(stage.id());
      stage.enabled && time != workspace.milliseconds.end()) {
    const UseFont font(Font::small);
    draw_text(time_text(time->second), inset(last_item_rect(), px(4)), colour::kMuted,
              Align::right);
  }
  {
    const UseFont font(Font::strong);
    draw_text(stage.type().label, last_item_rect(), stage.enabled ? colour::kText : colour::kMuted);
  }
  ImGui::SameLine(0, 0);
  if (button("reset", {.icon = Icon::reset, .enabled = !stage.given().empty()})) stage.reset();
  tooltip("Back to the defaults");
  ImGui::SameLine(0, 0);
  outcome.is_removed = button("remove", {.icon = Icon::close});
  tooltip("Remove this stage");
}

void draw_params(Workspace& workspace, StageConfig& stage) {
  const bool is_unfolded = workspace.unfolded.contains(stage.id());
  bool has_more = false;
  // A copy, since a new value may change the list.
  for (const Param& param : std::vector(stage.params().begin(), stage.params().end())) {
    has_more |= param.advanced;
    const bool is_usual = stage.value(param.key) == param.initial();
    if (param.idle || (param.advanced && !is_unfolded && is_usual)) continue;
    const auto value =
        param_control(param, stage.value(param.key), workspace.toasts, stage.enabled);
    if (value) stage.set(param.key, *value);
  }
  if (!has_more) return;
  const UseFont font(Font::small);
  ImGui::InvisibleButton("more", {ImGui::CalcItemWidth(), px(18)});
  if (ImGui::IsItemClicked() && workspace.unfolded.erase(stage.id()) == 0) {
    workspace.unfolded.insert(stage.id());
  }
  draw_text(is_unfolded ? "Less" : "More", last_item_rect(),
            ImGui::IsItemHovered() ? colour::kText : colour::kMuted, Align::centre);
}

CardOutcome draw_card(Workspace& workspace, StageConfig& stage) {
  CardOutcome outcome;
  ImGui::PushID(static_cast<int>(stage.id()));
  outcome.rect = card([&] {
    draw_header(workspace, stage, outcome);
    draw_params(workspace, stage);
  });
  if (outcome.is_held) outline(outcome.rect, colour::kAccent, px(8));
  ImGui::PopID();
  return outcome;
}

// A held card passes a neighbour once the pointer is where its title would then be.
void reorder(Pipeline& pipeline, std::span<const CardOutcome> cards) {
  const auto held = std::ranges::find(cards, true, &CardOutcome::is_held) - cards.begin();
  if (held == std::ssize(cards)) return;
  const double pointer = ImGui::GetMousePos().y;
  const double top = cards[held].rect.y;
  if (held > 0 &&
      pointer < cards[held - 1].rect.y + std::min(cards[held - 1].rect.height / 2, 1.0 * px(60))) {
    std::swap(pipeline[held], pipeline[held - 1]);
  } else if (held + 1 < std::ssize(cards) && pointer > top + cards[held + 1].rect.height + px(8)) {
    std::swap(pipeline[held], pipeline[held + 1]);
  }
}

void draw_add_menu(Pipeline& pipeline) {
  const float width = ImGui::GetContentRegionAvail().x;
  if (button("add", {.icon = Icon::plus,
                     .label = "Add a stage",
                     .kind = Button::Kind::raised,
                     .enabled = pipeline.size() < kMaxStages,
                     .width = width})) {
    ImGui::OpenPopup("stages");
  }
  if (!begin_menu("stages", width)) return;
  for (int id = 0; const StageType& type : stage_types()) {
    if (menu_row(id++, {.label = type.label, .detail = type.name})) pipeline.emplace_back(type);
    tooltip(type.summary);
  }
  ImGui::EndPopup();
}

}  // namespace

void draw_stage_cards(Workspace& workspace) {
  Pipeline& pipeline = workspace.pipeline;
  std::vector<CardOutcome> cards;
  for (StageConfig& stage : pipeline) cards.push_back(draw_card(workspace, stage));
  const auto removed = std::ranges::find(cards, true, &CardOutcome::is_removed) - cards.begin();
  if (removed < std::ssize(cards)) {
    pipeline.erase(pipeline.begin() + removed);
  } else {
    reorder(pipeline, cards);
  }
  draw_add_menu(pipeline);
}

}  // namespace filterscope
