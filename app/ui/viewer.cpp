#include "ui/viewer.hpp"

#include <algorithm>
#include <atomic>

#include "core/error.hpp"
#include "core/finally.hpp"
#include "filters/runtime/files.hpp"
#include "ui/actions/canvas_modes.hpp"
#include "ui/actions/clipboard.hpp"
#include "ui/actions/commands.hpp"
#include "ui/panels/panels.hpp"
#include "ui/state/last_source.hpp"
#include "ui/state/stored_json.hpp"
#include "ui/viewer_window.hpp"
#include "ui/widgets/number_format.hpp"
#include "ui/window_state.hpp"

namespace filterscope {
namespace {

using namespace std::chrono_literals;

// ImGui needs a few frames to lay out what an event has changed.
constexpr int kSettlingFrames = 3;

// How soon a stage's file is read again after it was saved.
constexpr auto kFileCheckInterval = 100ms;

class Viewer {
 public:
  Viewer(ViewerWindow& window, const BackendChoice& backend, ViewerOptions options)
      : backend_(backend),
        options_(std::move(options)),
        saved_(window.saved),
        window_(window.window),
        presenter_(*backend.backend, options_.interop),
        engine_(*backend.backend, [this] { wake(); }) {
    restore();
    engine_.set_pipeline(pipeline_, preview_options_for(state_.document, state_.view, snapshot_));
    if (options_.samples_quality) engine_.sample_quality();
    engine_.adopt_segmenter(std::move(options_.segmenter));
    if (options_.frames) engine_.limit_frames(*options_.frames);
    if (options_.writes.output) engine_.set_looping(false);
    if (options_.virtual_camera) engine_.start_virtual_camera(*options_.virtual_camera);
    if (options_.source) {
      engine_.open(options_.input, std::move(options_.source), options_.writes);
    } else {
      engine_.open(options_.input);
    }
  }

  ViewerResult run() {
    const std::stop_callback on_stop(options_.stop, [this] { wake(); });
    std::int64_t redraws = 0;
    while (!options_.stop.stop_requested() && !state_.quits) {
      const bool has_changed = await_change();
      if (window_.take_close_request()) {
        command::quit.run(state_);
        redraws_left_ = kSettlingFrames;
      }
      if (!has_changed) continue;
      poll_engine();
      if (is_finished()) break;
      if (window_.is_minimised()) {
        window_.events().clear();
        continue;
      }
      draw();
      window_.swap();
      ++redraws;
      measure_latency();
    }
    if (!options_.screenshot.empty()) take_screenshot();
    save_state();
    const Finally report([&] {
      for (Notice& notice : engine_.take_notices()) {
        if (notice.level == Notice::Level::warning) notify(std::move(notice));
      }
    });
    engine_.close();
    RunStats stats = engine_.stats();
    stats.redraws = redraws;
    return {stats, presenter_.path(), pipeline_, engine_.status().input.detection,
            restart_arguments()};
  }

 private:
  // Only as such a stage appears, so that the user can still turn the detector off.
  void start_face_detector_if_needed() {
    const bool needs = needs_faces(pipeline_) && state_.input.has_source();
    if (!std::exchange(needed_faces_, needs) && needs && !state_.input.current().has_boxes())
      state_.input.choose_detector("faces");
  }

  void restore() {
    for (const std::string& problem : saved_.problems) notify({Notice::Level::warning, problem});
    if (!options_.warning.empty()) notify({Notice::Level::warning, options_.warning});
    if (options_.remember) attempt([&] { state_.recent.load(state_file("recent.json")); });
    pipeline_ = options_.restores ? saved_.stages.value_or(options_.pipeline) : options_.pipeline;
    // With -o the window cannot stop to ask, so naming the preset counts as consent.
    const std::string& preset = options_.unconfirmed_preset;
    const bool has_output = options_.writes.output || options_.virtual_camera;
    if (!preset.empty() && preset != SavedState::stages_file() && !has_output) {
      state_.presets.load(options_.pipeline, preset);
    }
    state_.document.history.note(pipeline_, {});

    // The ids of --spare, and a scan that was made already, go with the settings that were given.
    const bool is_fixed = !options_.input.edits.spared_ids.empty() || options_.input.tracks;
    if (uses_boxes(pipeline_) && options_.input.boxes.from.empty() && !is_fixed)
      restore_detection();
    options_.input = saved_.boxes.recalled(options_.input);
  }

  // A review comes back with the detector's settings that it was made with, unless others are
  // given.
  void restore_detection() {
    Detection& detection = options_.input.detection;
    const Detection given = detection;
    if (options_.restores && saved_.stages) detection = saved_.boxes.last_detection();
    const Detection reviewed = saved_.boxes.detection_for(options_.input);
    const bool is_same_detector =
        absolute_path(given.detector).value_or(given.detector).lexically_normal() ==
        reviewed.detector;
    if (given.values.empty() && (given.detector.empty() || is_same_detector)) detection = reviewed;
  }

  void save_settings() {
    const EngineStatus status = engine_.status();
    if (status.source) saved_.boxes.remember(status.input);
    saved_.settings = state_.view.settings;
    saved_.settings.size = window_.usual_size();
    saved_.settings.source = source_to_store(status);
    attempt([&] { saved_.save(pipeline_); });
  }

  void save_state() {
    save_settings();
    if (!state_.editor.has_changes()) return;
    attempt([&] {
      notify({Notice::Level::warning,
              "your changes are in " + state_.editor.file->save_backup().string()});
    });
  }

  void check_device() {
    if (state_.device.why_lost.empty()) state_.device.why_lost = snapshot_.status.device_lost;
    if (state_.device.why_lost.empty() || std::exchange(has_lost_device_, true)) return;
    // A script cannot answer a dialog.
    if (!options_.remember) throw Error(state_.device.why_lost);
    pipeline_ = without_code(pipeline_);
    save_state();
  }

  std::vector<std::string> restart_arguments() const {
    if (!state_.device.restarts_on) return {};
    std::vector<std::string> words = input_arguments(snapshot_.status.input);
    words.insert(words.end(), {"--backend", name_of(*state_.device.restarts_on), "-p",
                               SavedState::stages_file()});
    return words;
  }

  void wake() {
    needs_redraw_ = true;
    Window::wake();
  }

  // Sleeps while nothing happens, and returns whether there is something new to draw.
  bool await_change() {
    const Clock::time_point due =
        std::min(redraw_at_, state_.dialogs.toasts.next_change().value_or(redraw_at_));
    const bool is_busy = redraws_left_ > 0 || needs_redraw_ || !window_.events().empty();
    Seconds sleep = due - Clock::now();
    if (state_.editor.file || std::ranges::any_of(pipeline_, takes_file))
      sleep = std::min<Seconds>(sleep, kFileCheckInterval);
    window_.wait(is_busy && !window_.is_minimised() ? 0 : std::max(sleep.count(), 0.01));
    reload_changed_files();

    const bool has_input = !window_.events().empty();
    const bool is_due = Clock::now() >= due;
    if (has_input) {
      redraws_left_ = kSettlingFrames;
      redraw_at_ =
          Clock::now() + std::chrono::round<Clock::duration>(Seconds(kTooltipDelaySeconds) + 100ms);
    } else if (is_due) {
      redraws_left_ = kSettlingFrames;
      // No event arrives when playback stalls, so redraw on a timer to show 0 fps.
      redraw_at_ =
          Clock::now() + (snapshot_.status.fps > 0 || snapshot_.status.recording ? 1s : 1h);
    }
    const bool is_settling = redraws_left_ > 0;
    redraws_left_ = std::max(redraws_left_ - 1, 0);
    return needs_redraw_.exchange(false) || is_settling;
  }

  void reload_changed_files() {
    if (Clock::now() < files_checked_at_ + kFileCheckInterval / 2) return;
    files_checked_at_ = Clock::now();
    for (StageConfig& stage : pipeline_) {
      if (stage.refresh()) redraws_left_ = kSettlingFrames;
    }
    if (state_.editor.file && state_.editor.file->reload()) redraws_left_ = kSettlingFrames;
  }

  void poll_engine() {
    const std::string before = snapshot_.status.source ? snapshot_.status.input.source.name : "";
    const std::set<int> spared_ids = snapshot_.status.input.edits.spared_ids;
    snapshot_.status = engine_.status();
    // The ids of --spare lapse with the detector's settings, and undo must not bring them back.
    if (snapshot_.status.input.edits.spared_ids != spared_ids)
      state_.document.history.restart_edits(snapshot_.status.input.edits);
    if (snapshot_.status.source && snapshot_.status.input.source.name != before) on_new_source();
    snapshot_.metrics = engine_.metrics();
    check_device();
    for (Notice& notice : engine_.take_notices()) notify(std::move(notice));
    for (const std::string& path : window_.take_dropped_files()) open_file(state_, path);

    const std::shared_ptr<const ProcessedFrame> latest = engine_.latest();
    if (latest == snapshot_.latest) return;
    is_fresh_ =
        !snapshot_.latest || snapshot_.latest->after.time.captured != latest->after.time.captured;
    snapshot_.show(latest);
    if (snapshot_.status.fps > 0) redraw_at_ = std::min(redraw_at_, Clock::now() + 2s);
  }

  void on_new_source() {
    window_.set_title(snapshot_.status.source->name + " - filterscope");
    snapshot_.classes.clear();
    state_.view.review = {};
    state_.view.marked_frames.clear();
    state_.view.canvas.selected_box.reset();
    saved_edits_ = snapshot_.status.input.edits;
    state_.document.history.restart_edits(saved_edits_);
    if (std::string warning = warning_of_changed_clip(snapshot_.status.input); !warning.empty())
      notify({Notice::Level::warning, std::move(warning)});
    if (std::string problem = saved_.boxes.problem_with(snapshot_.status.input); !problem.empty()) {
      notify({Notice::Level::warning, std::move(problem)});
    }
    const std::filesystem::path path = snapshot_.status.input.source.name;
    if (path == "demo" || !is_file_or_folder(path)) return;
    state_.dialogs.file.start_in(std::filesystem::absolute(path).parent_path());
    attempt([&] { state_.recent.add(path); });
  }

  bool is_finished() const {
    return (options_.frames || options_.writes.output) && snapshot_.status.finished;
  }

  void draw() {
    gui_.begin_frame();
    run_shortcut(state_);
    presenter_.set_timing(state_.view.settings.shows(SideTab::device));
    textures_.begin(window_.size(), window_.scale(), colour::kCanvas);
    draw_panels(state_,
                {backend_, presenter_, textures_, thumbnails_, blur_comparison_, kernel_tools_});
    start_face_detector_if_needed();
    if (!ImGui::IsAnyMouseDown()) commit_changes();
    engine_.set_pipeline(pipeline_, preview_options_for(state_.document, state_.view, snapshot_));
    gui_.end_frame();
    publish_controls();
    const std::string failure = std::exchange(state_.device.drawing_failure, "");
    const bool is_strict = !options_.remember || options_.interop == InteropMode::on;
    if (!failure.empty() && is_strict) throw Error(failure);
    if (std::exchange(state_.view.toggles_full_screen, false)) window_.toggle_full_screen();
  }

  // Between gestures.
  void commit_changes() {
    const BoxEdits& edits = snapshot_.status.input.edits;
    state_.document.history.note(pipeline_, edits);
    if (edits == saved_edits_) return;
    saved_edits_ = edits;
    save_settings();
  }

  void measure_latency() {
    std::optional<double>& latency = snapshot_.latency_seconds;
    if (!snapshot_.is_live()) latency.reset();
    if (!std::exchange(is_fresh_, false) || !snapshot_.is_live()) return;
    const Seconds age = Clock::now() - snapshot_.latest->after.time.captured;
    latency = smoothed(latency.value_or(0), age.count());
  }

  void take_screenshot() {
    for (int frame = 0; frame < kSettlingFrames; ++frame) {
      poll_engine();
      draw();
    }
    save_image(read_window_pixels(window_.size()), Alpha::opaque, options_.screenshot,
               options_.writes.overwrite);
  }

  void notify(Notice notice) {
    if (notice.level != Notice::Level::info && options_.report) options_.report(notice.text);
    state_.dialogs.toasts.add(std::move(notice));
    redraws_left_ = kSettlingFrames;
  }

  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      notify({Notice::Level::warning, error.what()});
    }
  }

  const BackendChoice& backend_;
  ViewerOptions options_;
  SavedState& saved_;
  Window& window_;
  Gui gui_{window_};
  bool needed_faces_ = false;
  Presenter presenter_;
  TextureCache textures_{presenter_};
  std::optional<BlurComparison> blur_comparison_;

  std::atomic<bool> needs_redraw_ = false;
  int redraws_left_ = kSettlingFrames;
  Clock::time_point redraw_at_ = Clock::now();
  Clock::time_point files_checked_at_;
  bool has_lost_device_ = false;
  bool is_fresh_ = false;  // The frame that is shown has not been on the screen yet.
  BoxEdits saved_edits_;

  // Their threads wake the window, so they are destroyed before that.
  ThumbnailCache thumbnails_{*backend_.backend, [this] { wake(); }};
  KernelTools kernel_tools_{[this] { wake(); }};
  Engine engine_;
  WindowState state_{engine_, saved_.boxes, backend_.backend->kind(), {saved_.settings}};
  EngineSnapshot& snapshot_ = state_.snapshot;
  Pipeline& pipeline_ = state_.document.pipeline;
};

}  // namespace

std::string describe_renderer() {
  try {
    const Window window({16, 16}, Window::Visibility::hidden);
    return gl_renderer();
  } catch (const Error&) {
    return "none, since no window can be opened";
  }
}

ViewerResult run_viewer(ViewerWindow& window, const BackendChoice& backend, ViewerOptions options) {
  return Viewer(window, backend, std::move(options)).run();
}

}  // namespace filterscope
