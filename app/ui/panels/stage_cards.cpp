#include <fmt/core.h>

#include <algorithm>

#include "core/limits.hpp"
#include "filters/runtime/registry.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/noise_plot.hpp"
#include "ui/widgets/number_format.hpp"
#include "ui/widgets/param_control.hpp"

namespace filterscope {
namespace {

struct CardInteraction {
  Rect rect;
  bool is_held = false;
  bool is_removed = false;
};

void draw_stage_menu(CanvasState& canvas, StageConfig& stage) {
  const bool is_last = canvas.last_stage == stage.id();
  if (button("menu", {.icon = is_last ? Icon::eye : Icon::more, .on = is_last}))
    ImGui::OpenPopup("views");
  tooltip("Look at this stage, or sweep one of its values");
  if (!begin_menu("views", px(300))) return;
  int id = 0;
  if (menu_row(id++,
               {Icon::eye, "Show the picture after this stage", "", is_last, stage.enabled})) {
    canvas.last_stage = is_last ? std::nullopt : std::optional(stage.id());
  }
  for (const Param& param : stage.params()) {
    if (!is_sweepable(param) || !std::holds_alternative<Number>(param.kind)) continue;
    if (menu_row(id++, {Icon::grid, "Sweep: " + param.label}))
      start_sweep(canvas, stage, param.key);
  }
  ImGui::EndPopup();
}

void draw_header(CanvasState& canvas, const FrameTimes& times, StageConfig& stage,
                 CardInteraction& outcome) {
  const float width = ImGui::CalcItemWidth();
  toggle("enabled", stage.enabled);
  tooltip("Switch this stage on or off");
  ImGui::SameLine(0, px(8));

  ImGui::InvisibleButton("title", {width - 4 * px(28) - px(8), row_height()});
  note_control(stage.type().label, last_item_rect());
  outcome.is_held = ImGui::IsItemActive();
  if (ImGui::IsItemHovered() || outcome.is_held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  tooltip(stage.type().summary, "Drag to reorder.");
  if (const auto time = times.find(stage.id()); stage.enabled && time != times.end()) {
    const UseFont font(Font::small);
    draw_text(time_text(time->second), inset(last_item_rect(), px(4)), colour::kMuted,
              Align::right);
  }
  {
    const UseFont font(Font::strong);
    draw_text(stage.type().label, last_item_rect(), stage.enabled ? colour::kText : colour::kMuted);
  }
  ImGui::SameLine(0, 0);
  draw_stage_menu(canvas, stage);
  ImGui::SameLine(0, 0);
  if (button("reset", {.icon = Icon::reset, .enabled = !stage.given().empty()})) stage.reset();
  tooltip("Back to the defaults");
  ImGui::SameLine(0, 0);
  outcome.is_removed = button("remove", {.icon = Icon::close});
  tooltip("Remove this stage");
}

// The stage is looked up again with the answer, since it may have been removed by then.
void ask_for_file(Document& document, FileDialog& dialog, StageConfig::Id id, const Param& param) {
  const std::string& extension = std::get<File>(param.kind).extension;
  dialog.ask_to_open(extension.empty() ? "Open a file" : fmt::format("Open a {} file", extension),
                     [&document, id, key = param.key](const std::string& path) {
                       if (StageConfig* stage = document.stage(id)) stage->set(key, path);
                     });
}

// Switching automatic values on clears the values that the user gave for those parameters.
void set_value(StageConfig& stage, const Param& param, const Value& value) {
  const std::vector<Param> before(stage.params().begin(), stage.params().end());
  stage.set(param.key, value);
  for (const Param& old : before) {
    const auto now = std::ranges::find(stage.params(), old.key, &Param::key);
    if (now != stage.params().end() && now->automatic && !old.automatic) stage.unset(old.key);
  }
}

void draw_param(Document& document, CanvasState& canvas, Dialogs& dialogs, StageConfig& stage,
                const Param& param, const Value& shown) {
  const auto value = param_control(param, shown, dialogs.toasts,
                                   {stage.enabled, stage.chooses(param), [&] {
                                      ask_for_file(document, dialogs.file, stage.id(), param);
                                    }});
  if (!value) return;
  const bool resets = ImGui::IsMouseClicked(ImGuiMouseButton_Right);
  resets ? stage.unset(param.key) : set_value(stage, param, *value);
  if (canvas.mode != CanvasMode::picture) return;
  canvas.subject = stage.id();
  canvas.last_key = param.key;
}

void draw_edit_button(KernelEditor& editor, const StageConfig& stage) {
  if (button("edit", {.icon = Icon::code,
                      .label = "Edit",
                      .kind = Button::Kind::raised,
                      .enabled = !to_text(stage.value("file")).empty(),
                      .width = ImGui::CalcItemWidth()})) {
    editor.open(stage);
  }
}

void draw_report(const StageReport& report) {
  if (report.noise) noise_plot(*report.noise);
  const UseFont font(Font::small);
  if (!report.remark.empty()) paragraph(report.remark, colour::kMuted, ImGui::CalcItemWidth());
  constexpr std::size_t kMostShown = 600;
  if (!report.problem.empty())
    paragraph(report.problem.substr(0, kMostShown), colour::kError, ImGui::CalcItemWidth());
}

void draw_params(Document& document, ViewState& view, Dialogs& dialogs, StageConfig& stage,
                 const GivenValues& chosen) {
  const bool is_unfolded = view.unfolded_cards.contains(stage.id());
  bool has_more = false;
  // By index, since a new value may change the list.
  for (std::size_t i = 0; i < stage.params().size(); ++i) {
    const Param param = stage.params()[i];
    has_more |= param.advanced;
    const bool is_usual = stage.value(param.key) == param.initial() && !param.automatic;
    if (param.idle || (param.advanced && !is_unfolded && is_usual)) continue;
    const bool is_chosen = stage.chooses(param) && chosen.contains(param.key);
    draw_param(document, view.canvas, dialogs, stage, param,
               is_chosen ? chosen.at(param.key) : stage.value(param.key));
  }
  if (!has_more) return;
  const UseFont font(Font::small);
  ImGui::InvisibleButton("more", {ImGui::CalcItemWidth(), px(18)});
  if (ImGui::IsItemClicked() && view.unfolded_cards.erase(stage.id()) == 0) {
    view.unfolded_cards.insert(stage.id());
  }
  draw_text(is_unfolded ? "Less" : "More", last_item_rect(),
            ImGui::IsItemHovered() ? colour::kText : colour::kMuted, Align::centre);
}

// A dragged card swaps with a neighbour once the pointer reaches its title's new position.
void reorder(Pipeline& pipeline, std::span<const CardInteraction> cards) {
  const auto held = std::ranges::find(cards, true, &CardInteraction::is_held) - cards.begin();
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

void draw_stage_cards(Document& document, ViewState& view, KernelEditor& editor, Dialogs& dialogs,
                      const EngineSnapshot& snapshot) {
  Pipeline& pipeline = document.pipeline;
  std::vector<CardInteraction> cards;
  for (StageConfig& stage : pipeline) {
    CardInteraction& outcome = cards.emplace_back();
    ImGui::PushID(static_cast<int>(stage.id()));
    outcome.rect = card([&] {
      draw_header(view.canvas, snapshot.milliseconds, stage, outcome);
      const StageReport report = snapshot.report(stage.id());
      draw_params(document, view, dialogs, stage, report.chosen);
      if (editor.edits(stage)) return;  // The editor shows the report.
      if (stage.type().runs_code) draw_edit_button(editor, stage);
      draw_report(report);
    });
    if (outcome.is_held) outline(outcome.rect, colour::kAccent, px(8));
    ImGui::PopID();
  }
  const auto removed = std::ranges::find(cards, true, &CardInteraction::is_removed) - cards.begin();
  if (removed < std::ssize(cards)) {
    pipeline.erase(pipeline.begin() + removed);
  } else {
    reorder(pipeline, cards);
  }
  draw_add_menu(pipeline);
}

}  // namespace filterscope
