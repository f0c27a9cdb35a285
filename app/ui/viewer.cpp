#include "ui/viewer.hpp"

#include <algorithm>
#include <atomic>

#include "core/error.hpp"
#include "core/finally.hpp"
#include "ui/commands.hpp"
#include "ui/painter.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

using namespace std::chrono_literals;

// ImGui needs a few frames to lay out what an event has changed.
constexpr int kSettlingFrames = 3;

// Follows a figure slowly enough to be read, and a real change at once.
double steadied(double shown, double now) {
  return now > 2 * shown || now < shown / 2 ? now : std::lerp(shown, now, 0.1);
}

class Viewer {
 public:
  Viewer(const BackendChoice& backend, ViewerOptions options)
      : backend_(backend),
        options_(std::move(options)),
        presenter_(*backend.backend, options_.interop),
        engine_(*backend.backend, [this] { wake(); }) {
    workspace_.pipeline = options_.pipeline;
    if (options_.remember) attempt([&] { workspace_.recent.load(RecentFiles::usual_store()); });
    engine_.set_pipeline(options_.pipeline);
    if (options_.frames) engine_.limit_frames(*options_.frames);
    if (options_.writes.output) engine_.set_looping(false);
    if (options_.source) {
      engine_.open(options_.input, std::move(options_.source), options_.writes);
    } else {
      engine_.open(options_.input);
    }
  }

  ViewerResult run() {
    const std::stop_callback on_stop(options_.stop, [this] { wake(); });
    while (!options_.stop.stop_requested() && !workspace_.quits && !window_.take_close_request()) {
      if (!await_change()) continue;
      listen_to_engine();
      if (has_done_its_job()) break;
      if (window_.is_minimised()) {
        window_.events().clear();
        continue;
      }
      draw();
      window_.swap();
      measure_latency();
    }
    if (!options_.screenshot.empty()) take_screenshot();
    const Finally report([&] {
      for (Notice& notice : engine_.take_notices()) {
        if (notice.level == Notice::Level::warning) tell(std::move(notice));
      }
    });
    engine_.close();
    return {engine_.stats(), presenter_.path(), workspace_.pipeline};
  }

 private:
  void wake() {
    has_news_ = true;
    Window::wake();
  }

  // Sleeps while nothing happens, and returns whether there is something new to draw.
  bool await_change() {
    const Clock::time_point due =
        std::min(redraw_at_, workspace_.toasts.next_change().value_or(redraw_at_));
    const bool is_busy = frames_owed_ > 0 || has_news_ || !window_.events().empty();
    window_.wait(is_busy && !window_.is_minimised()
                     ? 0
                     : std::max(Seconds(due - Clock::now()).count(), 0.01));

    const bool has_input = !window_.events().empty();
    const bool is_due = Clock::now() >= due;
    if (has_input) {
      frames_owed_ = kSettlingFrames;
      redraw_at_ =
          Clock::now() + std::chrono::round<Clock::duration>(Seconds(kTooltipDelaySeconds) + 100ms);
    } else if (is_due) {
      frames_owed_ = kSettlingFrames;
      // A rate that has fallen to nothing is no news that anyone brings.
      redraw_at_ =
          Clock::now() + (workspace_.status.fps > 0 || workspace_.status.recording ? 1s : 1h);
    }
    const bool is_owed = frames_owed_ > 0;
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    return has_news_.exchange(false) || is_owed;
  }

  void listen_to_engine() {
    const std::string before = workspace_.status.source ? workspace_.status.input.source.name : "";
    workspace_.status = engine_.status();
    if (workspace_.status.source && workspace_.status.input.source.name != before) greet_source();
    for (Notice& notice : engine_.take_notices()) tell(std::move(notice));
    for (const std::string& path : window_.take_dropped_files()) workspace_.open_any(path);

    const std::shared_ptr<const Filtered> latest = engine_.latest();
    if (latest == workspace_.shown) return;
    is_fresh_ =
        !workspace_.shown || workspace_.shown->after.time.captured != latest->after.time.captured;
    workspace_.shown = latest;
    presenter_.present(latest->after.image, after_);
    for (const StageRun& time : latest->stages) {
      float& shown = workspace_.milliseconds[time.id];
      shown = workspace_.status.playing ? steadied(shown, time.milliseconds) : time.milliseconds;
    }
    constexpr std::size_t kMostClassesListed = 200;
    for (const Box& box : latest->boxes) {
      if (workspace_.classes.size() < kMostClassesListed)
        workspace_.classes.emplace(box.name, box.class_id);
    }
    if (workspace_.status.fps > 0) redraw_at_ = std::min(redraw_at_, Clock::now() + 2s);
  }

  void greet_source() {
    window_.set_title(workspace_.status.source->name + " - filterscope");
    workspace_.classes.clear();
    const std::filesystem::path path = workspace_.status.input.source.name;
    std::error_code absent;
    const bool is_file = std::filesystem::is_regular_file(path, absent) ||
                         std::filesystem::is_directory(path, absent);
    if (path == "demo" || !is_file) return;
    workspace_.dialog.start_in(std::filesystem::absolute(path).parent_path());
    attempt([&] { workspace_.recent.add(path); });
  }

  bool has_done_its_job() const {
    return (options_.frames || options_.writes.output) && workspace_.status.finished;
  }

  void draw() {
    gui_.begin_frame();
    run_shortcut(workspace_);
    const Rect area = draw_panels(workspace_, {backend_, presenter_});
    engine_.set_pipeline(workspace_.pipeline);
    if (std::exchange(workspace_.toggles_full_screen, false)) window_.toggle_full_screen();

    painter_.begin(window_.size(), window_.scale(), colour::kCanvas);
    if (workspace_.shown) draw_picture(*workspace_.shown, area);
    gui_.end_frame();
  }

  void draw_picture(const Filtered& shown, const Rect& area) {
    const Rect placement = workspace_.view.placement();
    painter_.draw(after_, shown.after.alpha, placement, area);
    if (!workspace_.wipe.is_on) return;
    if (std::exchange(before_image_, shown.before.image) != shown.before.image) {
      presenter_.present(shown.before.image, before_);
    }
    painter_.draw(before_, shown.before.alpha, placement,
                  {area.x, area.y, std::round(area.width * workspace_.wipe.position), area.height});
  }

  void measure_latency() {
    std::optional<double>& latency = workspace_.latency_seconds;
    if (!workspace_.is_live()) latency.reset();
    if (!std::exchange(is_fresh_, false) || !workspace_.is_live()) return;
    const Seconds age = Clock::now() - workspace_.shown->after.time.captured;
    latency = steadied(latency.value_or(0), age.count());
  }

  void take_screenshot() {
    for (int frame = 0; frame < kSettlingFrames; ++frame) {
      listen_to_engine();
      draw();
    }
    save_image(read_window_pixels(window_.size()).view(), Alpha::opaque, options_.screenshot,
               options_.writes.overwrite);
  }

  void tell(Notice notice) {
    if (notice.level != Notice::Level::info && options_.report) options_.report(notice.text);
    workspace_.toasts.add(std::move(notice));
    frames_owed_ = kSettlingFrames;
  }

  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      tell({Notice::Level::warning, error.what()});
    }
  }

  const BackendChoice& backend_;
  ViewerOptions options_;
  Window window_{{1440, 860}, Window::Visibility::shown};
  Gui gui_{window_};
  Presenter presenter_;
  Painter painter_;
  Picture after_;
  Picture before_;
  std::shared_ptr<const Image> before_image_;

  std::atomic<bool> has_news_ = false;
  int frames_owed_ = kSettlingFrames;
  Clock::time_point redraw_at_ = Clock::now();
  bool is_fresh_ = false;  // The frame that is shown has not been on the screen yet.

  Engine engine_;  // Its threads wake the window, so it goes first.
  Workspace workspace_{engine_};
};

}  // namespace

ViewerResult run_viewer(const BackendChoice& backend, ViewerOptions options) {
  return Viewer(backend, std::move(options)).run();
}

}  // namespace filterscope
