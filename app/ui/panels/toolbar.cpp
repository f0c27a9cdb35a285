#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

void draw_camera_rows(SourceSettingsEditor& input, const EngineSnapshot& snapshot,
                      const Camera& camera, int& id) {
  const SourceRequest& playing = snapshot.status.input.source;
  const bool is_playing = snapshot.is_live() && snapshot.status.source->name == camera.name;
  const ListRow row{Icon::camera, camera.name, camera.path, is_playing && !playing.camera_mode};
  if (menu_row(id++, row)) input.open({.name = camera.path});
  if (!camera.problem.empty()) paragraph(camera.problem, colour::kWarning);
  const std::optional<CameraMode> best = choose_camera_mode(camera.modes, std::nullopt);
  for (const CameraMode& mode : camera.modes) {
    const std::string size = fmt::format("{} × {}{}", mode.size.width, mode.size.height,
                                         mode == best ? "  (default)" : "");
    const std::string rest =
        mode.fps ? fmt::format("{:.4g} fps, {}", *mode.fps, mode.format) : mode.format;
    if (menu_row(id++, {Icon::blank, size, rest, is_playing && playing.camera_mode == mode})) {
      input.open({.name = camera.path, .camera_mode = mode});
    }
  }
}

void draw_export_progress(Engine& engine, const OutputProgress& progress) {
  const double done = progress.done().value_or(progress.total ? 1 : 0);
  ImGui::InvisibleButton("progress", {px(130), row_height()});
  const Rect bar = last_item_rect();
  fill(bar, colour::kField, px(6));
  if (done > 0) fill({bar.x, bar.y, bar.width * done, bar.height}, colour::kAccentSoft, px(6));
  const std::string phase =
      progress.batch ? fmt::format("File {}/{},", progress.batch->file + 1, progress.batch->files)
      : progress.is_scanning ? "Scanning"
                             : "Exporting";
  draw_text(fmt::format("{} {:.0f}%", phase, 100 * done), bar, colour::kText, Align::centre);
  const std::optional<double> left = progress.seconds_left();
  tooltip(progress.target, left ? fmt::format("{} left", clock_text(*left)) : "");
  ImGui::SameLine();
  if (button("cancel", {.label = "Cancel", .kind = Button::Kind::raised})) engine.cancel_export();
}

}  // namespace

void draw_open_menu(SourceSettingsEditor& input, const RecentFiles& recent,
                    CommandRunner& commands) {
  if (button("open", {.icon = Icon::folder, .label = "Open"})) ImGui::OpenPopup("sources");
  if (!begin_menu("sources", px(380))) return;
  int id = 0;
  const bool browses =
      menu_row(id++, {Icon::folder, "File, folder or URL…", command::open.key_name});
  if (menu_row(id++, {Icon::film, "Demo"})) input.open({});
  if (!recent.paths().empty()) ImGui::Separator();
  for (const std::string& path : recent.paths()) {
    const std::filesystem::path file(path);
    if (menu_row(
            id++,
            {.label = (file.has_filename() ? file : file.parent_path()).filename().native()})) {
      input.open({.name = path});
    }
    tooltip(path);
  }
  ImGui::EndPopup();
  if (browses) commands.run(command::open);
}

void draw_camera_menu(SourceSettingsEditor& input, std::vector<Camera>& cameras,
                      CameraControlEditor& controls, Toasts& toasts, const EngineSnapshot& snapshot,
                      CommandRunner& commands) {
  ImGui::SameLine();
  if (button("camera", {.icon = Icon::camera, .label = "Camera"})) {
    cameras = list_cameras();
    for (Camera& camera : cameras) {
      std::ranges::stable_sort(camera.modes, std::greater{}, [](const CameraMode& mode) {
        return std::pair(mode.size.width * mode.size.height, mode.fps);
      });
    }
    ImGui::OpenPopup("cameras");
  }
  if (!begin_menu("cameras", px(380))) return;
  int id = 0;
  const Icon tick = snapshot.status.input.mirror ? Icon::check : Icon::blank;
  if (menu_row(id++, {tick, "Mirror", command::mirror.key_name})) commands.run(command::mirror);
  ImGui::Separator();
  draw_camera_controls(controls, toasts, snapshot);
  if (cameras.empty())
    menu_row(id++, {.icon = Icon::blank, .label = "No camera is connected", .enabled = false});
  for (const Camera& camera : cameras) draw_camera_rows(input, snapshot, camera, id);
  ImGui::EndPopup();
}

void draw_output_controls(Engine& engine, const EngineSnapshot& snapshot, CommandRunner& commands,
                          bool is_wide) {
  ImGui::SameLine(0, px(18));
  const bool sdr = snapshot.status.input.sdr;
  if (sdr || (snapshot.latest && snapshot.latest->before.image->format() != PixelFormat{})) {
    if (button("sdr", {.label = "SDR", .on = sdr})) engine.set_sdr(!sdr);
    tooltip("Filter and save in 8-bit sRGB",
            "Off, a file keeps the source's depth and colours where its format can");
    ImGui::SameLine();
  }
  commands.button(command::save_frame,
                  {.icon = Icon::image,
                   .label = is_wide ? "Save frame" : "",
                   .enabled = snapshot.latest && !snapshot.latest->has_failed});
  ImGui::SameLine();
  if (snapshot.status.exporting) return draw_export_progress(engine, *snapshot.status.exporting);
  commands.button(command::export_all,
                  {.icon = Icon::share, .label = "Export", .enabled = snapshot.can_export()});
}

double draw_view_controls(const ViewState& view, CommandRunner& commands, const Rect& area) {
  const ViewTransform& transform = view.canvas.transform;
  const bool is_single = !view.canvas.shows_tiles();
  const std::array<std::pair<const Command*, Button>, 5> controls{{
      {&command::compare,
       {.icon = Icon::compare,
        .label = "Compare",
        .on = view.settings.compares && view.canvas.mode == CanvasMode::picture}},
      {&command::fit,
       {.label = "Fit", .enabled = is_single, .on = is_single && transform.is_fitted()}},
      {&command::actual_size,
       {.label = "1:1",
        .enabled = is_single,
        .on = is_single && !transform.is_fitted() && transform.zoom() == 1}},
      {&command::keys, {.icon = Icon::keys}},
      {&command::sidebar, {.icon = Icon::sidebar}},
  }};
  double left = area.right() - px(6);
  for (const auto& control : controls) left -= width_of(control.second) + px(4);
  draw_text(fmt::format("{:.0f}%",
                        100 * (is_single ? transform.zoom() : view.canvas.tile_viewport.zoom())),
            {left - px(66), area.y, px(56), area.height}, colour::kMuted, Align::right);
  move_to(left, area.y + px(8));
  for (const auto& [command, look] : controls) {
    commands.button(*command, look);
    ImGui::SameLine();
  }
  return left - px(66);
}

}  // namespace filterscope
