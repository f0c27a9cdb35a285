// The toolbar's menus of presets, tools and lessons.
#include <fmt/core.h>

#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

// Returns whether the menu is open; if so, end it with ImGui::EndPopup().
bool begin_toolbar_menu(const char* label, Icon icon, bool is_wide, float width) {
  ImGui::SameLine();
  if (button(label, {.icon = icon, .label = is_wide ? label : ""})) ImGui::OpenPopup(label);
  if (!is_wide) tooltip(label);
  return begin_menu(label, px(width));
}

}  // namespace

void draw_presets_menu(PresetLoader& presets, std::vector<std::filesystem::path>& files,
                       CommandRunner& commands, bool is_wide) {
  if (!begin_toolbar_menu("Presets", Icon::sliders, is_wide, 340)) return;
  if (ImGui::IsWindowAppearing()) files = user_presets();
  int id = 0;
  for (const BuiltInPreset& preset : built_in_presets()) {
    if (menu_row(id++, {Icon::blank, preset.label})) presets.load(preset);
    tooltip(preset.summary, "-p " + std::string(preset.name));
  }
  if (menu_row(id++, {Icon::reset, "Start afresh"}))
    presets.load(parse_pipeline(kDefaultWindowStages), "");
  if (!files.empty()) ImGui::Separator();
  for (const std::filesystem::path& file : files) {
    if (menu_row(id++, {Icon::blank, file.stem().native()})) presets.load_file(file);
    tooltip(file.native());
  }
  ImGui::Separator();
  if (menu_row(id++, {Icon::folder, "Open a preset…"})) presets.ask_for_file();
  commands.menu_row(id++, command::save_preset, {Icon::share});
  ImGui::Separator();
  commands.menu_row(id++, command::copy, {Icon::copy});
  commands.menu_row(id++, command::copy_opencv, {Icon::blank});
  tooltip("Python, for plain non-local means and blur");
  commands.menu_row(id++, command::copy_ffmpeg, {Icon::blank});
  tooltip("For plain non-local means and blur");
  ImGui::EndPopup();
}

void draw_tools_menu(const UndoHistory& history, const CanvasState& canvas, CommandRunner& commands,
                     bool is_wide) {
  if (!begin_toolbar_menu("Tools", Icon::grid, is_wide, 340)) return;
  int id = 0;
  commands.menu_row(id++, command::sweep,
                    {.icon = Icon::grid, .selected = canvas.mode == CanvasMode::sweep});
  tooltip("A grid of the same crop across a parameter's range. A click adopts a value.");
  commands.menu_row(id++, command::magnify,
                    {.icon = Icon::magnifier, .selected = canvas.magnifies});
  commands.menu_row(id++, command::pin, {Icon::compare});
  tooltip("Keeps these settings, to compare them with what you change next.");
  ImGui::Separator();
  commands.menu_row(id++, command::undo, {.icon = Icon::undo, .enabled = history.can_undo()});
  commands.menu_row(id++, command::redo, {.icon = Icon::redo, .enabled = history.can_redo()});
  ImGui::EndPopup();
}

void draw_learn_menu(Document& document, ViewState& view, KernelEditor& editor,
                     CommandRunner& commands, bool is_wide) {
  if (!begin_toolbar_menu("Learn", Icon::book, is_wide, 340)) return;
  int id = 0;
  for (const Lesson& lesson : lessons()) {
    ++id;
    if (menu_row(id, {Icon::blank, fmt::format("{}. {}", id, lesson.title)}))
      editor.open_lesson(lesson, document.pipeline, view.settings.tab);
    tooltip(lesson.summary, "Opens your own copy in the editor.");
  }
  if (menu_row(++id, {Icon::code, "A kernel of your own"}))
    editor.open_lesson(starter_kernel(), document.pipeline, view.settings.tab);
  ImGui::Separator();
  // These views need the editor's room.
  const auto explain = [&](CanvasMode mode) {
    editor.close([&document, &view, mode] { enter_teaching_mode(document, view.canvas, mode); });
  };
  commands.menu_row(++id, command::inspect_warp, {Icon::grid});
  tooltip("Point at a pixel to see its warp's lanes, sectors and bank conflicts, line by line.");
  commands.menu_row(++id, command::inspect, {Icon::magnifier});
  tooltip("Point at a pixel to see its patch, its search window and its weights.");
  if (menu_row(++id, {Icon::blank, "Where it finds matches"})) explain(CanvasMode::matches);
  if (menu_row(++id, {Icon::blank, "The optimisation ladder"})) explain(CanvasMode::ladder);
  tooltip("Four kernels for non-local means, from naive to tuned, side by side.");
  if (menu_row(++id, {Icon::blank, "One blur, two APIs"})) explain(CanvasMode::two_blurs);
  tooltip("The same blur in GLSL and in CUDA.");
  ImGui::EndPopup();
}

}  // namespace filterscope
