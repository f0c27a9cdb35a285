// The side panel's second tab: where boxes come from, how they are tracked, and which are shown.
#include <fmt/ranges.h>

#include <algorithm>

#include "filters/boxes/palette.hpp"
#include "media/names.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/param_control.hpp"

namespace filterscope {
namespace {

void draw_controls(SourceSettingsEditor& input, Toasts& toasts, std::span<const Param> params,
                   const GivenValues& shown) {
  Detection detection = input.current().detection;
  for (const Param& param : params) {
    const auto value = param_control(param, param.value_in(shown), toasts);
    if (!value) continue;
    detection.values.insert_or_assign(param.key, *value);
    input.set_detection(detection);
  }
}

std::string short_name_of(const std::string& origin) {
  if (origin == "motion") return "Motion";
  if (origin == "faces") return "Faces";
  const std::string file = media::display_name(origin);
  const std::string name = std::filesystem::path(file).filename();
  return name.empty() ? file : name;
}

std::string origin_of(const SourceSettings& input) {
  std::vector<std::string> origins{input.detection.detector, input.boxes.from};
  origins.insert(origins.end(), input.more_boxes.begin(), input.more_boxes.end());
  std::erase(origins, "");
  if (origins.empty()) return input.source.name == "demo" ? "The demo's own" : "None";
  std::ranges::transform(origins, origins.begin(), short_name_of);
  return fmt::to_string(fmt::join(origins, " + "));
}

void draw_origin_menu(SourceSettingsEditor& input, FileDialog& dialog) {
  const float width = ImGui::CalcItemWidth();
  if (!begin_drop_down("origin", origin_of(input.current()), width)) return;
  if (menu_row(0, {.label = "No detector"})) input.choose_detector("");
  if (menu_row(1, {.label = "Motion", .detail = "still camera"})) input.choose_detector("motion");
  if (menu_row(2, {.label = "Faces", .detail = "YuNet"})) input.choose_detector("faces");
  if (menu_row(3, {.label = "A model…", .detail = ".cfg, .onnx"})) {
    dialog.ask_to_open("Open a darknet .cfg or an ONNX model",
                       [&](const auto& path) { input.choose_detector(path); });
  }
  if (menu_row(4, {.label = "A file of boxes…", .detail = ".json, .txt"})) {
    dialog.ask_to_open(
        "Open a file of boxes, or a folder of YOLO labels",
        [&](const auto& path) { input.read_boxes(path); }, FileDialog::kOrFolder);
  }
  if (!input.current().boxes.from.empty() && menu_row(5, {.label = "No file of boxes"}))
    input.read_boxes("");
  ImGui::EndPopup();
}

void draw_detector(SourceSettingsEditor& input, Dialogs& dialogs, const EngineSnapshot& snapshot) {
  heading("Find boxes");
  draw_origin_menu(input, dialogs.file);
  const std::string& detector = input.current().detection.detector;
  if (detector.empty()) return;
  draw_controls(input, dialogs.toasts, detector == "motion" ? motion_params() : network_params(),
                input.current().detection.values);
  if (!snapshot.latest || !snapshot.status.playing) return;
  const UseFont font(Font::small);
  const Annotations& rates = snapshot.latest->after.annotations;
  caption(fmt::format("Detection {:.0f} fps, capture {:.0f} fps", rates.detection_fps,
                      rates.capture_fps));
}

void draw_tracking(SourceSettingsEditor& input, Toasts& toasts, bool can_scan) {
  Detection detection = input.current().detection;
  const bool is_optional = detection.detector.empty();
  heading("Track", ImGui::CalcItemWidth() - px(28));
  if (is_optional) {
    ImGui::SameLine(0, 0);
    if (toggle("track", detection.track)) input.set_detection(detection);
    tooltip("Gives boxes ids, steadies them, and bridges the frames in which they are missed.");
  }
  if (detection.track || !is_optional)
    draw_controls(input, toasts, tracker_params(), detection.values);
  if (!can_scan || is_optional) return;
  // Unless they are given, these follow the detector and `hold`.
  const TrackParams used(detection);
  draw_controls(
      input, toasts, scan_params(),
      {{"extend", 1.0 * used.after}, {"gap", 1.0 * used.gap}, {"growth", 1.0 * used.growth}});
}

Rgba colour_of(const EngineSnapshot& snapshot, const Pipeline& pipeline, int class_id) {
  const bool blends = std::ranges::any_of(pipeline, [](const StageConfig& stage) {
    return stage.type().name == "boxes" && stage.choice("palette") == "blend";
  });
  return class_colour(blends ? Palette::blend : Palette::darknet, class_id,
                      snapshot.latest->after.annotations.class_count);
}

void draw_legend(SourceSettingsEditor& input, const Pipeline& pipeline,
                 const EngineSnapshot& snapshot) {
  heading("Classes");
  if (snapshot.classes.empty() || !snapshot.latest) return caption("No boxes so far");
  BoxEdits edits = input.current().edits;
  for (int row = 0; const auto& [name, class_id] : snapshot.classes) {
    ImGui::PushID(row++);
    ImGui::Dummy({ImGui::CalcItemWidth() - px(28), row_height()});
    const Rect line = last_item_rect();
    const auto [r, g, b, a] = colour_of(snapshot, pipeline, class_id);
    bool is_shown = !edits.hidden.contains(name);
    fill({line.x, line.y + px(8), px(12), px(12)}, IM_COL32(r, g, b, a), px(3));
    draw_text(name, {line.x + px(20), line.y, line.width - px(80), line.height},
              is_shown ? colour::kText : colour::kMuted);
    draw_text(std::to_string(std::ranges::count(snapshot.latest->boxes, name, &Box::name)),
              inset(line, px(12)), colour::kMuted, Align::right);
    ImGui::SameLine(0, 0);
    if (toggle("shown", is_shown)) {
      if (edits.hidden.erase(name) == 0) edits.hidden.insert(name);
      input.set_edits(edits);
    }
    tooltip("A class that is off is neither drawn nor part of a region.");
    ImGui::PopID();
  }
}

// Returns whether the box was changed.
bool draw_box_timing(DrawnBox& box, std::int64_t frame) {
  const DrawnBox before = box;
  const float half = (ImGui::CalcItemWidth() - px(4)) / 2;
  const auto limit = [&](const char* word, std::optional<std::int64_t>& end) {
    const std::string label =
        end ? fmt::format("{} at {}", word, *end + 1) : fmt::format("{} here", word);
    const bool clicked = button(
        word, {.label = label, .kind = Button::Kind::raised, .on = end.has_value(), .width = half});
    tooltip("The chosen box's first or last frame. A second click lifts the limit.");
    if (clicked) end = end ? std::nullopt : std::optional(frame);
  };
  limit("Start", box.first);
  ImGui::SameLine();
  limit("End", box.last);
  if (box.first && box.last && box.first > box.last) std::swap(box.first, box.last);
  if (button("keyframe", {.label = "Remove this keyframe",
                          .kind = Button::Kind::raised,
                          .enabled = box.keyframes.size() > 1 && box.keyframes.contains(frame),
                          .width = ImGui::CalcItemWidth()}))
    box.keyframes.erase(frame);
  return box != before;
}

void draw_own_boxes_card(SourceSettingsEditor& input, CommandRunner& commands,
                         const CanvasState& canvas, const EngineSnapshot& snapshot) {
  const bool is_drawing = canvas.draws_boxes;
  heading("Your own boxes");
  BoxEdits edits = input.current().edits;
  const float half = (ImGui::CalcItemWidth() - px(4)) / 2;
  commands.button(command::draw_boxes,
                  {.label = "Draw", .kind = Button::Kind::raised, .on = is_drawing, .width = half});
  ImGui::SameLine();
  if (button("clear", {.label = "Remove all",
                       .kind = Button::Kind::raised,
                       .enabled = !edits.own.empty(),
                       .width = half})) {
    edits.own.clear();
    input.set_edits(edits);
  }
  if (!is_drawing) return;
  const std::size_t selected = canvas.selected_box.value_or(SIZE_MAX);
  if (snapshot.can_seek() && selected < edits.own.size() &&
      draw_box_timing(edits.own[selected], snapshot.frame()))
    input.set_edits(edits);
  const UseFont font(Font::small);
  paragraph(
      "Drag on the picture to draw a box, a box to move it, or a corner to resize it. Delete "
      "removes the chosen one. Move a box in another frame, and it glides there.",
      colour::kMuted, ImGui::CalcItemWidth());
}

}  // namespace

void draw_box_settings(SourceSettingsEditor& input, Dialogs& dialogs, const Pipeline& pipeline,
                       const CanvasState& canvas, const EngineSnapshot& snapshot,
                       CommandRunner& commands) {
  card([&] { draw_detector(input, dialogs, snapshot); });
  card([&] { draw_tracking(input, dialogs.toasts, snapshot.status.scan.is_possible); });
  card([&] { draw_own_boxes_card(input, commands, canvas, snapshot); });
  card([&] { draw_legend(input, pipeline, snapshot); });
  if (button("save", {.icon = Icon::share,
                      .label = command::save_boxes.label,
                      .kind = Button::Kind::raised,
                      .enabled = snapshot.can_export(),
                      .width = ImGui::GetContentRegionAvail().x})) {
    commands.run(command::save_boxes);
  }
}

}  // namespace filterscope
