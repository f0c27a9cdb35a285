#include <array>

#include "ui/panels/panels.hpp"
#include "ui/widgets/param_control.hpp"

namespace filterscope {
namespace {

bool plain_button(const char* label, std::string_view help, bool enabled = true) {
  ImGui::SameLine();
  const bool clicked =
      button(label, {.label = label, .kind = Button::Kind::raised, .enabled = enabled});
  tooltip(help);
  return clicked;
}

void draw_gain(WindowSettings& settings, Toasts& toasts) {
  static const Param gain{"gain", "Gain",
                          Number{.min = 1,
                                 .max = WindowSettings::kMostGain,
                                 .initial = WindowSettings{}.gain,
                                 .whole = true,
                                 .logarithmic = true},
                          "How many times the difference is amplified."};
  ImGui::SameLine(0, px(12));
  ImGui::PushItemWidth(px(130));
  if (const auto value = param_control(gain, settings.gain, toasts))
    settings.gain = std::get<double>(*value);
  ImGui::PopItemWidth();
}

void draw_compare_controls(Document& document, WindowSettings& settings, Toasts& toasts,
                           CommandRunner& commands) {
  static const std::array<std::string, 3> modes{"Wipe", "Side by side", "Difference"};
  auto mode = static_cast<std::size_t>(settings.compare);
  segments("mode", modes, mode, px(300));
  settings.compare = static_cast<CompareMode>(mode);
  if (settings.compare == CompareMode::difference) draw_gain(settings, toasts);

  ImGui::SameLine(0, px(12));
  commands.button(command::pin, {.label = document.pinned ? "Pin again" : "Pin as A",
                                 .kind = Button::Kind::raised});
  if (!document.pinned) return;
  if (plain_button("Swap", "Takes up A's settings, and pins these in their place"))
    std::swap(*document.pinned, document.pipeline);
  if (plain_button("Unpin", "Compares with the input again")) document.pinned.reset();
}

void draw_axis_menu(Sweep& sweep, const StageConfig& stage, std::size_t axis) {
  std::vector<SweepAxis>& axes = sweep.axes;
  const std::string chosen =
      axis < axes.size() ? stage.param(axes[axis].key).label : "nothing else";
  ImGui::SameLine(0, px(8));
  if (!begin_drop_down(axis == 0 ? "across" : "down", chosen, px(160))) return;
  int id = 0;
  if (axis == 1 && menu_row(id++, {.label = "nothing else"})) axes.resize(1);
  for (const Param& param : stage.params()) {
    const bool is_taken = 1 - axis < axes.size() && axes[1 - axis].key == param.key;
    if (!is_sweepable(param) || is_taken) continue;
    if (!menu_row(id++, {.label = param.label, .selected = param.label == chosen})) continue;
    axes.resize(std::max(axes.size(), axis + 1));
    axes[axis] = {param.key};
  }
  ImGui::EndPopup();
}

void draw_sweep_controls(const EngineSnapshot& snapshot, Document& document, CanvasState& canvas,
                         const StageConfig& stage) {
  constexpr double kNarrowing = 3;
  heading("Sweep");
  draw_axis_menu(canvas.sweep, stage, 0);
  ImGui::SameLine(0, px(8));
  caption("and");
  draw_axis_menu(canvas.sweep, stage, 1);
  ImGui::SameLine(0, px(8));
  ImGui::Dummy({0, 0});
  const GivenValues chosen = snapshot.report(stage.id()).chosen;
  if (plain_button("Finer", "Narrows the range about the value in use",
                   canvas.sweep.can_narrow(stage))) {
    canvas.sweep.scale(stage, chosen, 1 / kNarrowing);
  }
  if (plain_button("Wider", "Widens the range again", canvas.sweep.can_widen()))
    canvas.sweep.scale(stage, chosen, kNarrowing);
  if (&stage == &document.pipeline.back()) return;
  ImGui::SameLine(0, px(12));
  toggle("later", canvas.sweep.has_later_stages);
  tooltip("Shows each tile after the later stages too.");
  ImGui::SameLine(0, px(6));
  caption("Later stages");
}

void draw_inspector_controls(CanvasState& canvas) {
  static const std::array<std::string, 2> views{"Picture", "Matches"};
  heading("Inside non-local means");
  ImGui::SameLine(0, px(12));
  std::size_t view = canvas.mode == CanvasMode::matches ? 1 : 0;
  if (segments("view", views, view, px(180)))
    canvas.mode = view == 1 ? CanvasMode::matches : CanvasMode::weights;
}

void draw_hint(std::string_view text, double end) {
  const Rect last = last_item_rect();
  const Rect room{last.right() + px(14), last.y, end - last.right() - px(22), row_height()};
  const UseFont font(Font::small);
  if (room.width > px(60)) draw_text(text, room, colour::kMuted);
}

}  // namespace

void draw_view_bar(Document& document, ViewState& view, Toasts& toasts,
                   const EngineSnapshot& snapshot, CommandRunner& commands, const Rect& area) {
  WindowSettings& settings = view.settings;
  CanvasState& canvas = view.canvas;
  const Panel panel("view bar", area, {10, 6});
  const Button done{.label = "Done", .kind = Button::Kind::raised};
  const double end = area.right() - width_of(done) - px(8);
  ImGui::PushClipRect(ImVec2(area.x, area.y), ImVec2(end - px(4), area.bottom()), true);
  switch (canvas.mode) {
    case CanvasMode::picture:
      draw_compare_controls(document, settings, toasts, commands);
      draw_hint("Hold O for the original.", end);
      break;
    case CanvasMode::sweep:
      draw_sweep_controls(snapshot, document, canvas, *document.stage(canvas.subject));
      draw_hint("Click a tile to adopt it.", end);
      break;
    case CanvasMode::weights:
    case CanvasMode::matches:
      draw_inspector_controls(canvas);
      draw_hint("Point at a pixel to see its weights.", end);
      break;
    case CanvasMode::ladder:
    case CanvasMode::two_blurs:
      heading(canvas.mode == CanvasMode::ladder ? "The optimisation ladder" : "One blur, two APIs");
      draw_gain(settings, toasts);
      draw_hint("Grey is no difference. Drag moves, the wheel zooms.", end);
      break;
    case CanvasMode::warp:
      heading("Inside a warp");
      draw_hint("Point at a pixel, and click to hold it. The editor shows what its warp does.",
                end);
      break;
    case CanvasMode::exercise:
      heading("Check the exercise");
      draw_hint("Each saving is checked again.", end);
      break;
  }
  ImGui::PopClipRect();
  move_to(end, area.y + px(6));
  if (button("done", done)) {
    if (canvas.mode == CanvasMode::picture) settings.compares = false;
    canvas.mode = CanvasMode::picture;
  }
  tooltip("Back to the plain picture", command::leave.key_name);
}

}  // namespace filterscope
