#include <array>

#include "ui/panels/canvas/overlays.hpp"
#include "ui/panels/panels.hpp"
#include "ui/window_state.hpp"

namespace filterscope {
namespace {

void draw_toolbar(WindowState& w, CommandRunner& commands, const Rect& area) {
  const Panel panel("toolbar", area, {8, 8});
  fill({area.x, area.bottom() - px(1), area.width, px(1)}, colour::kLine);
  const bool is_wide = area.width >= px(1120);
  draw_open_menu(w.input, w.recent, commands);
  draw_camera_menu(w.input, w.view.cameras, w.camera_controls, w.dialogs.toasts, w.snapshot,
                   commands);
  draw_presets_menu(w.presets, w.view.presets, commands, is_wide);
  draw_tools_menu(w.document.history, w.view.canvas, commands, is_wide);
  draw_learn_menu(w.document, w.view, w.editor, commands, is_wide);
  draw_output_controls(w.engine, w.snapshot, commands, is_wide);
  Rect room = last_item_rect();
  room.x = room.right() + px(4);
  room.width = draw_view_controls(w.view, commands, area) - room.x;
  draw_virtual_camera_button(w.engine, w.dialogs.toasts, w.snapshot.status, room);
}

void draw_tab(WindowState& w, CommandRunner& commands, const RenderContext& render_context) {
  switch (w.view.settings.tab) {
    case SideTab::filters:
      return draw_stage_cards(w.document, w.view, w.editor, w.dialogs, w.snapshot);
    case SideTab::boxes:
      return draw_box_settings(w.input, w.dialogs, w.document.pipeline, w.view.canvas, w.snapshot,
                               commands);
    case SideTab::tracks:
      return draw_track_list(w.review, w.snapshot, render_context.thumbnails, commands);
    case SideTab::measure:
      draw_measures(w.input, w.dialogs.file, w.snapshot);
      return draw_frame_times(w.snapshot, w.document);
    case SideTab::device:
      return draw_device(w.snapshot, w.device, render_context);
  }
}

void draw_sidebar(WindowState& w, CommandRunner& commands, const RenderContext& render_context,
                  const Rect& area) {
  const Panel panel("sidebar", area, {10, 10});
  fill({area.x, area.y, px(1), area.height}, colour::kLine);
  static const std::array<std::string, 5> tabs{"Filters", "Boxes", "Tracks", "Measure", "Device"};
  auto tab = static_cast<std::size_t>(w.view.settings.tab);
  segments("tabs", tabs, tab, ImGui::GetContentRegionAvail().x);
  w.view.settings.tab = static_cast<SideTab>(tab);
  ImGui::Dummy({0, 0});

  ImGui::BeginChild(tabs.at(tab).c_str());
  draw_tab(w, commands, render_context);
  ImGui::EndChild();
}

void draw_canvas_mode(WindowState& w, const RenderContext& render_context, const Rect& area) {
  CanvasState& canvas = w.view.canvas;
  TextureCache& textures = render_context.textures;
  switch (canvas.mode) {
    case CanvasMode::picture:
      draw_picture(w.view, w.input, w.snapshot, textures, area);
      if (w.view.settings.shows(SideTab::tracks)) draw_track_outlines(w.review, canvas, w.snapshot);
      if (w.snapshot.is_unscanned() && has_regions(w.document.pipeline)) {
        draw_chip("A preview: scan in the Tracks tab to see what an export hides", area.centre().x,
                  area.y + px(10), Align::centre);
      }
      return;
    case CanvasMode::sweep:
      return draw_sweep(w.snapshot, w.document, canvas, textures, area);
    case CanvasMode::weights:
    case CanvasMode::matches:
      return draw_inspector(w.snapshot, canvas, textures, area);
    case CanvasMode::ladder:
      return draw_ladder(w.view.settings, w.snapshot, canvas, textures, area);
    case CanvasMode::two_blurs:
      return draw_two_blurs(w.view.settings, w.snapshot, canvas, render_context, area);
    case CanvasMode::warp:
      return draw_warp_picture(w.snapshot, canvas, render_context, area);
    case CanvasMode::exercise:
      return draw_exercise_check(w.snapshot, canvas, render_context, area);
  }
}

void draw_canvas(WindowState& w, const RenderContext& render_context, const Rect& area) {
  const Panel panel("canvas", area, {0, 0},
                    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                        ImGuiWindowFlags_NoScrollWithMouse);
  const CanvasState& canvas = w.view.canvas;
  if (!w.snapshot.status.interruption.empty()) fill(area, colour::kVeil);
  if (canvas.mode != CanvasMode::two_blurs) render_context.blur_comparison.reset();
  if (canvas.mode != CanvasMode::warp) render_context.kernel_tools.warp.reset();
  if (canvas.mode != CanvasMode::exercise) render_context.kernel_tools.check.reset();
  if (w.snapshot.latest) w.device.attempt([&] { draw_canvas_mode(w, render_context, area); });
  const bool is_plain = canvas.mode == CanvasMode::picture;
  draw_canvas_message(w.snapshot, w.device,
                      is_plain ? w.document.stage(canvas.last_stage) : nullptr, area);
}

enum class Edge : std::uint8_t { top, bottom, left, right };

// Takes a strip off one edge of `rest`.
Rect cut(Rect& rest, Edge edge, double size) {
  Rect strip = rest;
  const bool is_row = edge == Edge::top || edge == Edge::bottom;
  const auto start = is_row ? &Rect::y : &Rect::x;
  const auto length = is_row ? &Rect::height : &Rect::width;
  strip.*length = size;
  rest.*length -= size;
  if (edge == Edge::top || edge == Edge::left) {
    rest.*start += size;
  } else {
    strip.*start += rest.*length;
  }
  return strip;
}

}  // namespace

void draw_panels(WindowState& window, const RenderContext& render_context) {
  Document& document = window.document;
  ViewState& view = window.view;
  Dialogs& dialogs = window.dialogs;
  const EngineSnapshot& snapshot = window.snapshot;
  CommandRunner commands(window);

  Rect rest{0, 0, ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
  draw_toolbar(window, commands, cut(rest, Edge::top, px(44)));
  draw_status_bar(snapshot, render_context, cut(rest, Edge::bottom, px(26)));
  if (view.settings.shows_sidebar)
    draw_sidebar(window, commands, render_context, cut(rest, Edge::right, px(340)));
  if (!snapshot.is_still())
    draw_transport(window.engine, snapshot, window.view, commands, cut(rest, Edge::bottom, px(44)));
  validate_canvas_mode(document, view.canvas);
  if (view.canvas.is_about_a_kernel() && !window.editor.edits(*document.stage(view.canvas.subject)))
    view.canvas.mode = CanvasMode::picture;
  if (view.canvas.mode != CanvasMode::picture || view.settings.compares) {
    draw_view_bar(document, view, dialogs.toasts, snapshot, commands, cut(rest, Edge::top, px(40)));
  }
  if (window.editor.file) {
    const double width = std::min<double>(px(window.editor.width), rest.width - px(160));
    draw_editor(window.editor, document, view.canvas, render_context.kernel_tools, snapshot,
                cut(rest, Edge::left, width));
  }
  validate_canvas_mode(document, view.canvas);
  draw_canvas(window, render_context, rest);

  dialogs.toasts.draw(rest);
  dialogs.file.draw();
  draw_key_list(dialogs.opens_key_list);
  // Only one question can be open at a time, and the editor's comes first.
  if (window.quits || window.editor.after_closing) return;
  if (!window.device.why_lost.empty()) return draw_device_lost(window.device, commands);
  if (dialogs.unconfirmed) draw_consent(dialogs.unconfirmed, document.pipeline);
}

}  // namespace filterscope
