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

void draw_title(KernelEditor& editor) {
  EditedFile& file = *editor.file;
  const auto lesson =
      std::ranges::find(lessons(), file.path().filename().native(), &Lesson::file_name);
  const bool can_restore =
      lesson != lessons().end() && lesson->source != file.text() && !file.is_changed();
  const Button restore{.icon = Icon::reset, .enabled = can_restore};
  const Button save{
      .label = "Save and run", .kind = Button::Kind::primary, .enabled = file.is_changed()};
  const float width = ImGui::GetContentRegionAvail().x - width_of(save) - 2 * px(28) - 3 * px(4);
  ImGui::InvisibleButton("name", {std::max(width, 1.0F), row_height()});
  {
    const UseFont font(Font::strong);
    draw_text(file.path().filename().native() + (file.is_changed() ? " •" : ""),
              inset(last_item_rect(), px(4)), colour::kText);
  }
  tooltip(file.path().native(), "Saving it from any other editor works too.");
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

void draw_code(EditedFile& file, const std::string& problem, float height) {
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
    const bool is_wrong = problem.find(fmt::format("{}:{}:", file.path().filename().native(),
                                                   number)) != std::string::npos;
    if (is_wrong) fill({page.x, y, page.width, line}, IM_COL32(246, 104, 104, 48));
    draw_text(std::to_string(number), {page.x, y, gutter - px(2), line},
              is_wrong ? colour::kError : colour::kFaint, Align::right);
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

}  // namespace

void draw_editor(KernelEditor& editor, const Pipeline& pipeline, const EngineSnapshot& snapshot,
                 const Rect& area) {
  const Panel panel("editor", area, {0, 0});
  draw_divider(editor.width, area);
  move_to(area.x + px(8), area.y + px(8));
  ImGui::BeginChild("page", ImVec2(area.width - px(16), area.height - px(16)));
  EditedFile& file = *editor.file;
  const auto stage = std::ranges::find_if(
      pipeline, [&](const StageConfig& each) { return each.enabled && editor.edits(each); });
  const bool is_in_use = stage != pipeline.end();

  draw_title(editor);
  const bool closes = button("close", {.icon = Icon::close});
  tooltip("Close the editor");
  if (file.is_in_conflict()) draw_conflict(file);

  const StageReport report = is_in_use ? snapshot.report(stage->id()) : StageReport{};
  const float below = report.problem.empty() ? px(24) : std::min<float>(px(130), area.height / 3);
  draw_code(file, report.problem,
            std::max(ImGui::GetContentRegionAvail().y - below - px(6), px(20)));
  ImGui::BeginChild("messages");
  {
    const UseFont font(Font::small);
    if (!report.problem.empty()) {
      paragraph(replaced(report.problem, file.path().native(), file.path().filename().native()),
                colour::kError);
    } else if (!is_in_use) {
      paragraph("No stage runs this file.", colour::kWarning);
    } else {
      paragraph(report.remark.empty() ? "Running" : report.remark, colour::kMuted);
    }
  }
  ImGui::EndChild();
  ImGui::EndChild();

  if (closes) editor.close();
  if (editor.after_closing) draw_question(editor);
}

}  // namespace filterscope
