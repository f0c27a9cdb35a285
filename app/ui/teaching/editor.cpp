// The editor pane: plain text with line numbers, above the compiler's messages.
#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

// A button that saves the file, and enters or leaves a view of it.
void draw_mode_button(KernelEditor& editor, CanvasState& canvas, StageConfig* stage,
                      CanvasMode mode, Button look) {
  look.on = canvas.mode == mode;
  look.enabled = look.enabled && stage != nullptr;
  if (!button(look.label.data(), look) || !look.enabled) return;
  if (editor.has_changes()) editor.save();
  toggle_kernel_mode(canvas, *stage, mode);
}

void draw_title(KernelEditor& editor, CanvasState& canvas, StageConfig* stage) {
  EditedFile& file = *editor.file;
  const Lesson* const lesson = find_lesson(file.path().filename().native());
  const bool can_restore = lesson != nullptr && lesson->source != file.text() && !file.is_changed();
  const Button warp{.icon = Icon::grid, .label = "Warp"};
  const Button check{.icon = Icon::check, .label = "Check", .enabled = lesson != nullptr};
  const Button restore{.icon = Icon::reset, .enabled = can_restore};
  const Button save{
      .label = "Save and run", .kind = Button::Kind::primary, .enabled = file.is_changed()};
  const float width = ImGui::GetContentRegionAvail().x - width_of(warp) - width_of(check) -
                      width_of(save) - 2 * px(28) - 5 * px(4);
  ImGui::InvisibleButton("name", {std::max(width, 1.0F), row_height()});
  {
    const UseFont font(Font::strong);
    draw_text(file.path().filename().native() + (file.is_changed() ? " •" : ""),
              inset(last_item_rect(), px(4)), colour::kText);
  }
  tooltip(file.path().native(), "Saving it from any other editor works too.");
  ImGui::SameLine();
  draw_mode_button(editor, canvas, stage, CanvasMode::warp, warp);
  tooltip("See what one warp does, line by line", command::inspect_warp.key_name);
  ImGui::SameLine();
  draw_mode_button(editor, canvas, stage, CanvasMode::exercise, check);
  tooltip("Compare your picture with the one that the lesson's exercise asks for");
  ImGui::SameLine();
  if (button("restore", restore) && can_restore) file.replace(std::string(lesson->source));
  tooltip("Back to the lesson's own text",
          "Save first. Your file stays as it is until you save again.");
  ImGui::SameLine();
  if (button("save", save)) editor.save();
  tooltip("Save the file, which compiles it", "Ctrl+S");
  ImGui::SameLine();
}

void draw_conflict(EditedFile& file) {
  const Button take{.label = "Take that one", .kind = Button::Kind::raised};
  caption("Another program has saved this file.", colour::kWarning,
          ImGui::GetContentRegionAvail().x - width_of(take) - px(4));
  ImGui::SameLine();
  if (button("take", take)) file.discard_changes();
}

void draw_code(EditedFile& file, const std::function<bool(int)>& is_wrong, float height) {
  const UseFont font(Font::code);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Rect page{corner.x, corner.y, ImGui::GetContentRegionAvail().x, height};
  const double gutter = text_width("9999");
  fill(page, colour::kField, px(6));

  move_to(page.x + gutter, page.y);
  // While it has the keyboard a field keeps a copy of the text, so a new text needs a new field.
  ImGui::PushID(file.generation());
  ImGui::PushStyleColor(ImGuiCol_FrameBg, IM_COL32_BLACK_TRANS);
  std::string text = file.text();
  ImGui::InputTextMultiline("##code", &text, ImVec2(page.width - gutter, height),
                            ImGuiInputTextFlags_AllowTabInput);
  note_control("code", last_item_rect());
  if (!was_pressed(GLFW_KEY_ESCAPE))
    file.text() = std::move(text);  // ImGui would undo all the typing.
  ImGui::PopStyleColor();
  ImGui::PopID();

  const double line = ImGui::GetFontSize();
  double y = page.y + ImGui::GetStyle().FramePadding.y - Gui::current().last_child_scroll();
  ImGui::PushClipRect(ImVec2(page.x, page.y), ImVec2(page.right(), page.bottom()), true);
  const auto last = std::ranges::count(file.text(), '\n') + 1;
  for (int number = 1; number <= last && y < page.bottom(); ++number, y += line) {
    if (y + line < page.y) continue;
    if (is_wrong(number)) fill({page.x, y, page.width, line}, colour::kErrorLine);
    draw_text(std::to_string(number), {page.x, y, gutter - px(2), line},
              is_wrong(number) ? colour::kError : colour::kFaint, Align::right);
  }
  ImGui::PopClipRect();
  move_to(page.x, page.bottom() + px(6));
}

void draw_divider(double& width, const Rect& area) {
  move_to(area.right() - px(7), area.y);
  ImGui::InvisibleButton("divider", ImVec2(px(7), area.height));
  const bool is_engaged = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (is_engaged) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive())
    width = std::max(ImGui::GetMousePos().x / Gui::current().scale() + 3.0, 300.0);
  fill({area.right() - px(1), area.y, px(1), area.height},
       is_engaged ? colour::kAccent : colour::kLine);
}

void draw_question(KernelEditor& editor) {
  if (!ImGui::IsPopupOpen("unsaved")) ImGui::OpenPopup("unsaved");
  if (!begin_dialog("unsaved", "Save your changes?", {460, 160})) return;
  paragraph(editor.file->path().filename().native() + " has changes that are not saved.");
  // Escape cancels, so that it never discards the changes.
  const bool goes_back = was_pressed(GLFW_KEY_ESCAPE);
  const std::optional<bool> saves = choose_between("Discard", "Save");
  ImGui::EndPopup();
  if (!saves) return;
  const std::function<void()> next = std::exchange(editor.after_closing, nullptr);
  if (goes_back) return;
  *saves ? editor.save() : editor.file->discard_changes();
  if (!editor.has_changes()) editor.close(next);
}

// What stands under the code if nothing is wrong.
std::string status_of(const StageReport& report, const WarpInspection* warp) {
  if (warp == nullptr) return report.remark.empty() ? "Running" : report.remark;
  const auto done = warp->job.latest();
  if (!done) return "Tracing";
  return done->result.trace.is_cut_short
             ? "The warp runs for too long to follow, so these are its first steps."
             : "Green lanes are active. Rest the pointer on a row for each lane's address.";
}

// The stage's own messages, or else those of the warp.
std::string problems_of(const StageReport& report, const WarpInspection* warp) {
  const auto done = warp != nullptr ? warp->job.latest() : nullptr;
  return done && report.problem.empty() ? done->result.problem : report.problem;
}

}  // namespace

void draw_editor(KernelEditor& editor, Document& document, CanvasState& canvas, KernelTools& tools,
                 const EngineSnapshot& snapshot, const Rect& area) {
  const Panel panel("editor", area, {0, 0});
  draw_divider(editor.width, area);
  move_to(area.x + px(8), area.y + px(8));
  ImGui::BeginChild("page", ImVec2(area.width - px(16), area.height - px(16)));
  EditedFile& file = *editor.file;
  StageConfig* const stage = editor.stage_in(document.pipeline);

  draw_title(editor, canvas, stage);
  const bool closes = button("close", {.icon = Icon::close});
  tooltip("Close the editor");
  if (file.is_in_conflict()) draw_conflict(file);

  const StageReport report = stage != nullptr ? snapshot.report(stage->id()) : StageReport{};
  WarpInspection* const warp = tools.warp ? &*tools.warp : nullptr;
  const std::string name = file.path().filename();
  const std::string problem = replaced(problems_of(report, warp), file.path().native(), name);
  const auto is_wrong = [&](int line) {
    return problem.find(fmt::format("{}:{}:", name, line)) != std::string::npos;
  };
  const float below = problem.empty() ? px(24) : std::min<float>(px(130), area.height / 3);
  const float height = std::max(ImGui::GetContentRegionAvail().y - below - px(6), px(20));
  warp != nullptr ? draw_warp_listing(file.text(), *warp, is_wrong, height)
                  : draw_code(file, is_wrong, height);
  ImGui::BeginChild("messages");
  {
    const UseFont font(Font::small);
    if (!problem.empty()) {
      paragraph(problem, colour::kError);
    } else if (stage == nullptr) {
      paragraph("No stage runs this file.", colour::kWarning);
    } else {
      paragraph(status_of(report, warp), colour::kMuted);
    }
  }
  ImGui::EndChild();
  ImGui::EndChild();

  if (closes) editor.close();
  if (editor.after_closing) draw_question(editor);
}

}  // namespace filterscope
