#include "ui/actions/commands.hpp"

#include <GLFW/glfw3.h>

#include <array>
#include <cmath>

#include "core/limits.hpp"
#include "filters/runtime/registry.hpp"
#include "media/names.hpp"
#include "ui/actions/canvas_modes.hpp"
#include "ui/actions/clipboard.hpp"
#include "ui/actions/export_dialog.hpp"
#include "ui/actions/marks.hpp"
#include "ui/actions/save_dialogs.hpp"
#include "ui/window_state.hpp"

namespace filterscope {
namespace {

// A new stage of the type that reads such files, if there is one.
std::optional<StageConfig> stage_for(const std::string& path, std::string_view extension) {
  for (const StageType& type : stage_types()) {
    for (const Param& param : type.params({})) {
      const auto* file = std::get_if<File>(&param.kind);
      if (file == nullptr || extension.empty() || file->extension != extension) continue;
      StageConfig stage(type);
      stage.set(param.key, path);
      return stage;
    }
  }
  return std::nullopt;
}

void skip(Engine& engine, const EngineSnapshot& snapshot, double seconds) {
  if (!snapshot.can_seek() || !snapshot.latest) return;
  engine.seek(snapshot.latest->after.time.index +
              std::llround(seconds * snapshot.status.source->rate.value()));
}

void zoom(CanvasState& canvas, int steps) {
  canvas.shows_tiles() ? canvas.tile_viewport.zoom_by_steps(steps)
                       : canvas.transform.zoom_by_steps(steps, canvas.transform.area().centre());
}

void delete_box(SourceSettingsEditor& input, CanvasState& canvas) {
  BoxEdits edits = input.current().edits;
  const std::optional<std::size_t> selected = std::exchange(canvas.selected_box, std::nullopt);
  if (selected.value_or(SIZE_MAX) >= edits.own.size()) return;
  edits.own.erase(edits.own.begin() + static_cast<std::ptrdiff_t>(*selected));
  input.set_edits(edits);
}

void delete_chosen(WindowState& window) {
  if (window.view.canvas.selected_box) return delete_box(window.input, window.view.canvas);
  if (window.view.settings.shows(SideTab::tracks) && window.review.chosen() != nullptr)
    window.review.remove_chosen();
}

void step_to_doubt(WindowState& window, bool forward) {
  window.view.settings.tab = SideTab::tracks;
  window.view.canvas.selected_box.reset();
  if (!window.review.step_to_doubt(forward) && window.snapshot.tracks() != nullptr)
    window.dialogs.toasts.add({Notice::Level::info, forward ? "no doubtful moment follows"
                                                            : "no doubtful moment comes before"});
}

// The stage in the editor, or else the first that runs a kernel; null if there is none.
StageConfig* running_kernel(WindowState& window) {
  Pipeline& pipeline = window.document.pipeline;
  if (StageConfig* const edited = window.editor.stage_in(pipeline)) return edited;
  const auto found = std::ranges::find_if(pipeline, [](const StageConfig& stage) {
    return stage.enabled && stage.type().runs_code && !to_text(stage.value("file")).empty();
  });
  if (found != pipeline.end()) return &*found;
  window.dialogs.toasts.add(
      {Notice::Level::info, "no kernel is running; open a lesson under Learn"});
  return nullptr;
}

void toggle_warp(WindowState& window) {
  StageConfig* const stage = running_kernel(window);
  if (stage == nullptr) return;
  if (!window.editor.edits(*stage)) {
    window.editor.open(*stage);
  } else if (window.editor.has_changes()) {
    window.editor.save();
  }
  toggle_kernel_mode(window.view.canvas, *stage, CanvasMode::warp);
}

void travel(WindowState& window, void (UndoHistory::*step)(Pipeline&, BoxEdits&)) {
  BoxEdits edits = window.input.current().edits;
  (window.document.history.*step)(window.document.pipeline, edits);
  window.input.restore_edits(edits);
}

}  // namespace

namespace command {

constexpr bool kControl = true, kShift = true, kRepeats = true;

// clang-format off
const Command open{"Open a file", "Ctrl+O", {'O', kControl}, [](WindowState& w) {
  w.dialogs.file.ask_to_open("Open an image, a video or a folder of images",
                             [&w](const auto& path) { open_file(w, path); }, FileDialog::kOrFolder);
}};
const Command save_frame{"Save this frame", "Ctrl+S", {'S', kControl},
  [](WindowState& w) { ask_to_save_frame(w.engine, w.snapshot, w.view.canvas, w.dialogs.file); }};
const Command export_all{"Export", "Ctrl+E", {'E', kControl},
  [](WindowState& w) { ask_to_export(w.engine, w.snapshot, w.input, w.document.pipeline, w.dialogs); }};
const Command record{"Start or stop recording", "R", {'R'}, [](WindowState& w) {
  if (w.snapshot.status.recording) return w.engine.stop_recording();
  ask_to_record(w.engine, w.snapshot, w.dialogs.file);
}};
const Command save_boxes{"Save the boxes of every frame", "", {},
  [](WindowState& w) { ask_to_save_boxes(w.engine, w.snapshot, w.dialogs.file); }};
const Command save_preset{"Save as a preset…", "Ctrl+P", {'P', kControl},
  [](WindowState& w) { ask_to_save_preset(w.document.pipeline, w.input.current().detection, w.dialogs); }};
const Command copy{"Copy as command", "Ctrl+C", {'C', kControl}, [](WindowState& w) {
  copy_as_command(w.input.current(), shown_stages(w.document, w.view.canvas), w.dialogs.toasts);
}};
const Command copy_opencv{"Copy as OpenCV", "", {}, [](WindowState& w) {
  copy_equivalent(as_opencv(shown_stages(w.document, w.view.canvas)), w.dialogs.toasts);
}};
const Command copy_ffmpeg{"Copy as FFmpeg filter", "", {}, [](WindowState& w) {
  copy_equivalent(as_ffmpeg(shown_stages(w.document, w.view.canvas)), w.dialogs.toasts);
}};

const Command play{"Play or pause", "Space", {' '},
  [](WindowState& w) { w.engine.set_playing(!w.snapshot.status.playing); }};
const Command step_back{"A frame back", "←", {GLFW_KEY_LEFT},
  [](WindowState& w) { w.engine.step(-1); }, kRepeats};
const Command step_forward{"A frame on", "→", {GLFW_KEY_RIGHT},
  [](WindowState& w) { w.engine.step(1); }, kRepeats};
const Command skip_back{"Five seconds back", "Shift+←", {GLFW_KEY_LEFT, false, kShift},
  [](WindowState& w) { skip(w.engine, w.snapshot, -5); }, kRepeats};
const Command skip_forward{"Five seconds on", "Shift+→", {GLFW_KEY_RIGHT, false, kShift},
  [](WindowState& w) { skip(w.engine, w.snapshot, 5); }, kRepeats};
const Command rewind{"To the start", "Home", {GLFW_KEY_HOME},
  [](WindowState& w) { w.engine.seek(0); }};
const Command loop{"Loop", "L", {'L'},
  [](WindowState& w) { w.engine.set_looping(!w.snapshot.status.looping); }};
const Command mark_in{"Set or remove the in mark", "[", {'['},
  [](WindowState& w) { toggle_in_mark(w.engine, w.snapshot, w.view); }};
const Command mark_out{"Set or remove the out mark", "]", {']'},
  [](WindowState& w) { toggle_out_mark(w.engine, w.snapshot, w.view); }};
const Command mirror{"Mirror", "M", {'M'},
  [](WindowState& w) { w.engine.set_mirror(!w.snapshot.status.input.mirror); }};

const Command undo{"Undo", "Ctrl+Z", {'Z', kControl},
  [](WindowState& w) { travel(w, &UndoHistory::undo); }, kRepeats};
const Command redo{"Redo", "Ctrl+Shift+Z", {'Z', kControl, kShift},
  [](WindowState& w) { travel(w, &UndoHistory::redo); }, kRepeats};
const Command draw_boxes{"Draw your own boxes", "B", {'B'},
  [](WindowState& w) { toggle_box_drawing(w.view); }};
const Command remove_box{"Delete the chosen box or track", "Delete", {GLFW_KEY_DELETE},
  [](WindowState& w) { delete_chosen(w); }};
const Command next_doubt{"Next doubtful moment", "N", {'N'},
  [](WindowState& w) { step_to_doubt(w, true); }, kRepeats};
const Command previous_doubt{"Previous doubtful moment", "P", {'P'},
  [](WindowState& w) { step_to_doubt(w, false); }, kRepeats};
const Command spare_track{"Spare or hide the chosen track", "X", {'X'}, [](WindowState& w) {
  const Track* const track = w.review.chosen();
  if (track != nullptr && w.view.settings.shows(SideTab::tracks)) w.review.toggle_spared(*track);
}};

const Command compare{"Compare before and after", "W", {'W'},
  [](WindowState& w) { toggle_comparing(w.view); }};
const Command pin{"Pin these settings as A", "A", {'A'},
  [](WindowState& w) { pin_stages(w.document, w.view); }};
const Command magnify{"Magnifier", "Z", {'Z'},
  [](WindowState& w) { w.view.canvas.magnifies = !w.view.canvas.magnifies; }};
const Command sweep{"Sweep a value", "S", {'S'},
  [](WindowState& w) { toggle_sweep(w.document, w.view.canvas, w.dialogs.toasts); }};
const Command inspect{"Inspect non-local means", "I", {'I'}, [](WindowState& w) {
  w.editor.close([&w] { enter_teaching_mode(w.document, w.view.canvas, CanvasMode::weights); });
}};
const Command inspect_warp{"Inspect a warp", "K", {'K'}, [](WindowState& w) { toggle_warp(w); }};
const Command unchecked{"Time a kernel without its checks", "U", {'U'}, [](WindowState& w) {
  if (StageConfig* const stage = running_kernel(w)) stage->set("no-checks", !stage->is_on("no-checks"));
}};
const Command leave{"Back to the plain picture", "Esc", {GLFW_KEY_ESCAPE},
  [](WindowState& w) { leave_mode(w.view); }};
const Command fit{"Fit the window", "F", {'F'},
  [](WindowState& w) { w.view.canvas.transform.fit(); }};
const Command actual_size{"Actual pixels", "1", {'1'},
  [](WindowState& w) { w.view.canvas.transform.zoom_to(1, w.view.canvas.transform.area().centre()); }};
const Command zoom_in{"Zoom in", "+", {'+'},
  [](WindowState& w) { zoom(w.view.canvas, 1); }, kRepeats};
const Command zoom_out{"Zoom out", "−", {'-'},
  [](WindowState& w) { zoom(w.view.canvas, -1); }, kRepeats};

const Command sidebar{"Show or hide the side panel", "Tab", {GLFW_KEY_TAB},
  [](WindowState& w) { w.view.settings.shows_sidebar = !w.view.settings.shows_sidebar; }};
const Command full_screen{"Full screen", "F11", {GLFW_KEY_F11},
  [](WindowState& w) { w.view.toggles_full_screen = true; }};
const Command keys{"List the keys", "?", {'?'},
  [](WindowState& w) { w.dialogs.opens_key_list = true; }};
const Command quit{"Quit", "Ctrl+Q", {'Q', kControl},
  [](WindowState& w) { w.editor.close([&w] { w.quits = true; }); }};

constexpr std::array kKeyed{
  &play, &step_back, &step_forward, &skip_back, &skip_forward, &rewind, &loop, &mark_in, &mark_out,
  &open, &save_frame, &export_all, &record, &save_preset, &copy, &undo, &redo, &quit, &compare,
  &pin, &magnify, &sweep, &inspect, &inspect_warp, &unchecked, &leave, &fit, &actual_size,
  &zoom_in, &zoom_out, &mirror, &draw_boxes, &remove_box, &next_doubt, &previous_doubt,
  &spare_track, &sidebar, &full_screen, &keys};
// clang-format on

}  // namespace command

std::span<const Command* const> keyed_commands() {
  return command::kKeyed;
}

void CommandRunner::button(const Command& command, const Button& look) {
  if (filterscope::button(command.key_name.data(), look)) run(command);
  tooltip(command.label, command.key_name);
}

void CommandRunner::menu_row(int id, const Command& command, ListRow look) {
  look.label = command.label;
  look.detail = command.key_name;
  if (filterscope::menu_row(id, look)) run(command);
}

void run_shortcut(WindowState& window) {
  const Gui& gui = Gui::current();
  const bool is_typing = ImGui::GetIO().WantTextInput;
  if (window.editor.file && gui.key() == command::save_frame.key &&
      (is_typing || window.editor.has_changes())) {
    return window.editor.save();
  }
  const bool is_taken = is_typing || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  for (const Command* each : keyed_commands()) {
    if (gui.key() != each->key || (gui.key_repeats() && !each->repeats)) continue;
    if (!is_taken || each == &command::quit) each->run(window);
  }
}

void open_file(WindowState& window, const std::string& path) {
  const std::string extension = media::is_url(path) ? "" : media::extension_of(path);
  if (extension == ".onnx" || extension == ".cfg" || extension == ".weights") {
    window.input.choose_detector(path);
  } else if (extension == ".json" || extension == ".txt" || extension == ".csv") {
    window.input.read_boxes(path);
  } else if (extension == ".names") {
    window.input.read_class_names(path);
  } else if (extension == kPresetExtension) {
    window.presets.load_file(path);
  } else if (std::optional<StageConfig> added = stage_for(path, extension)) {
    Pipeline& pipeline = window.document.pipeline;
    if (pipeline.size() < kMaxStages) pipeline.push_back(std::move(*added));
    window.view.settings.tab = SideTab::filters;
  } else {
    window.input.open({.name = path});
  }
}

}  // namespace filterscope
