#include "engine/engine.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "engine/exporter.hpp"
#include "engine/playback/background_outputs.hpp"
#include "engine/playback/filter_thread.hpp"
#include "engine/playback/metrics_worker.hpp"
#include "engine/playback/source_loader.hpp"

namespace filterscope {
namespace {

template <typename Setting>
void change(SharedPlayerState& shared, Setting Input::*setting, const Setting& value) {
  const auto state = shared.lock();
  if (std::exchange(state->status.input.*setting, value) != value) state->invalidate();
}

}  // namespace

class Engine::Threads {
 public:
  Threads(Backend& where, std::function<void()> wake, const OpenSource& opener)
      : backend(where),
        shared(std::move(wake)),
        outputs(std::in_place, backend, shared, opener),
        metrics_worker(std::in_place, backend, shared),
        filter_thread(std::in_place, backend, shared),
        loader(std::in_place, backend, shared, opener) {}

  // Turns a refusal into a Notice.
  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      shared.notify(Notice::Level::error, error.what());
    }
  }

  Backend& backend;
  SharedPlayerState shared;
  std::shared_ptr<Recording> output;  // That of -o.
  std::shared_ptr<BoxLog> box_log;
  // They stop from the last to the first, so that every frame that was shown is also recorded.
  std::optional<BackgroundOutputs> outputs;
  std::optional<MetricsWorker> metrics_worker;
  std::optional<FilterThread> filter_thread;
  std::optional<SourceLoader> loader;
};

Engine::Engine(Backend& backend, std::function<void()> wake, const OpenSource& opener)
    : threads_(std::make_unique<Threads>(backend, std::move(wake), opener)) {}

Engine::~Engine() = default;

void Engine::open(Input input) {
  input.source.with_audio = true;  // For a recording.
  threads_->loader->load({std::move(input)});
}

void Engine::open(Input input, std::unique_ptr<Source> source, Writes writes) {
  const SourceInfo info = source->info();
  std::shared_ptr<BoxFeed> boxes = open_boxes(input, info);
  std::shared_ptr<Reference> reference = open_reference(threads_->backend, input, info);
  if (!writes.boxes.empty()) {
    const auto order = info.seekable ? BoxLog::Order::any : BoxLog::Order::rising;
    threads_->box_log = std::make_shared<BoxLog>(writes.boxes, writes.overwrite, order, info);
  }
  if (writes.output) {
    threads_->output = threads_->outputs->start_recording(
        fed_by(std::move(*writes.output), input, info), Recording::timing_for(info));
  }
  threads_->loader->load({std::move(input), std::move(source), std::move(boxes), threads_->box_log,
                          std::move(reference)});
}

void Engine::close() {
  const bool has_finished = status().finished;
  threads_->loader.reset();
  threads_->filter_thread.reset();
  threads_->metrics_worker.reset();
  threads_->outputs.reset();
  const std::shared_ptr<Recording> output = std::exchange(threads_->output, nullptr);
  const std::shared_ptr<BoxLog> log = std::exchange(threads_->box_log, nullptr);
  const bool whole =
      output ? output->writer().wait() : has_finished || !log || !log->would_replace_with_partial();
  if (log) log->end(whole);
  if (!whole) throw Error(cut_short(output ? output->progress().target : log->path()));
}

void Engine::limit_frames(std::int64_t frames) {
  threads_->shared.lock()->frames_left = frames;
}

void Engine::sample_quality() {
  threads_->shared.lock()->samples_quality = true;
}

void Engine::set_mirror(bool mirror) {
  change(threads_->shared, &Input::mirror, mirror);
}

void Engine::set_detection(const Detection& detection) {
  change(threads_->shared, &Input::detection, detection);
}

void Engine::set_edits(const BoxEdits& edits) {
  change(threads_->shared, &Input::edits, edits);
}

void Engine::set_pipeline(Pipeline pipeline, PreviewOptions preview) {
  const auto has_them = [&](const PlayerState& state) {
    return state.pipeline == pipeline && state.preview == preview;
  };
  if (threads_->shared.read(has_them)) return;
  const auto state = threads_->shared.lock();
  // Trials with older values run to their end, or none would finish while a slider is dragged.
  const std::optional<Trials>& old = state->preview.trials;
  if (old && !(preview.trials && preview.trials->stage == old->stage &&
               preview.trials->baseline == old->baseline)) {
    state->trials_unwanted.request_stop();
  }
  state->pipeline = std::move(pipeline);
  state->preview = std::move(preview);
  state->invalidate();
}

void Engine::set_playing(bool playing) {
  threads_->loader->set_autoplay(playing);
  const auto state = threads_->shared.lock();
  state->status.playing = playing;
  if (playing && state->at_end && !state->seek_to && state->can_seek()) state->seek(0);
}

void Engine::set_looping(bool looping) {
  threads_->shared.lock()->status.looping = looping;
}

void Engine::seek(std::int64_t index) {
  if (const auto state = threads_->shared.lock(); state->can_seek()) state->seek(index);
}

void Engine::step(int frames) {
  set_playing(false);
  const auto state = threads_->shared.lock();
  if (state->can_seek()) {
    state->seek(state->position + frames);
  } else if (state->status.source && frames > 0) {
    state->steps += frames;
  }
}

void Engine::start_export(SinkRequest request) {
  threads_->attempt([&] { threads_->outputs->start_export(std::move(request), ""); });
}

void Engine::export_boxes(std::string path, bool overwrite) {
  threads_->attempt([&] {
    threads_->outputs->start_export({.target = "null", .overwrite = overwrite}, std::move(path));
  });
}

void Engine::cancel_export() {
  threads_->outputs->cancel_export();
}

void Engine::start_recording(SinkRequest request) {
  threads_->attempt([&] {
    EngineStatus now = status();
    if (!now.source || now.source->kind == SourceKind::still) {
      throw Error("there is nothing that moves to record; open a video or a camera");
    }
    require_boxes(threads_->shared.lock()->pipeline, now.input);
    // A clip may loop or be moved about in, which its sound cannot follow.
    if (now.source->kind != SourceKind::live) now.source->audio = nullptr;
    now.source->chapters.clear();
    now.source->origin_seconds.reset();
    now.source->frame_count.reset();
    threads_->outputs->start_recording(fed_by(std::move(request), now.input, *now.source),
                                       Recording::Timing::as_played);
  });
}

void Engine::stop_recording() {
  threads_->outputs->stop_recording();
}

void Engine::save_frame(Frame frame, std::string path, bool overwrite) {
  threads_->attempt(
      [&] { threads_->outputs->save_frame(std::move(frame), std::move(path), overwrite); });
}

std::shared_ptr<const ProcessedFrame> Engine::latest() const {
  return threads_->shared.read([](const PlayerState& state) { return state.latest; });
}

std::shared_ptr<const FrameMetrics> Engine::metrics() const {
  return threads_->shared.read([](const PlayerState& state) { return state.stats.last_metrics(); });
}

EngineStatus Engine::status() const {
  return threads_->shared.read([](const PlayerState& state) { return state.report(); });
}

std::vector<Notice> Engine::take_notices() {
  const auto has_none = [](const PlayerState& state) { return state.notices.empty(); };
  if (threads_->shared.read(has_none)) return {};
  return std::exchange(threads_->shared.lock()->notices, {});
}

RunStats Engine::stats() const {
  return threads_->shared.read(
      [](const PlayerState& state) { return state.stats.stats(state.status.dropped); });
}

}  // namespace filterscope
