#include "engine/engine.hpp"

#include "core/error.hpp"
#include "engine/playback/background_outputs.hpp"
#include "engine/playback/filter_thread.hpp"
#include "engine/playback/metrics_worker.hpp"
#include "engine/playback/scan_worker.hpp"
#include "engine/playback/source_loader.hpp"

namespace filterscope {

// The threads and the queues between them. Only the Engine's caller uses this.
struct Engine::Threads {
  Backend& backend;
  std::function<void()> wake;
  OpenSource opener;

  Pipeline pipeline;  // These two are as they were last sent.
  PreviewOptions preview;
  std::shared_ptr<Recording> output;  // That of -o.
  std::shared_ptr<BoxLog> box_log;
  std::shared_ptr<VirtualCameraFeed> virtual_camera;

  Channel<FilterJob> filter_jobs{1};
  FramesToMeasure to_measure{1};
  Channel<ScanJob> scan_jobs{1};
  ClipScanner scanner{backend};
  // They stop from the last to the first, so that every frame that was shown is also recorded.
  PlaybackThread control{filter_jobs, to_measure, scan_jobs, wake};
  std::optional<BackgroundOutputs> outputs{std::in_place, backend, control, scanner, opener};
  std::optional<ScanWorker> scan_worker{std::in_place, scanner, control, scan_jobs};
  std::optional<MetricsWorker> metrics_worker{std::in_place, backend, control, to_measure};
  std::optional<FilterThread> filter_thread{std::in_place, backend, control, filter_jobs};
  std::optional<SourceLoader> loader{std::in_place, backend, control, opener};

  // Turns an Error into a Notice.
  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      control.notify(Notice::Level::error, error.what());
    }
  }
};

Engine::Engine(Backend& backend, std::function<void()> wake, const OpenSource& opener)
    : threads_(new Threads{backend, std::move(wake), opener}) {}

Engine::~Engine() {
  stop_virtual_camera();
}

void Engine::open(SourceSettings input) {
  input.source.with_audio = true;  // For a recording.
  input.tracks = nullptr;
  threads_->loader->load({std::move(input)});
}

void Engine::open(SourceSettings input, std::unique_ptr<Source> source, PlaybackOutputs writes) {
  const SourceInfo info = source->info();
  BoxFeeds boxes = open_boxes(input, info);
  std::shared_ptr<ReferenceReader> reference = open_reference(threads_->backend, input, info);
  if (!writes.boxes.empty()) {
    const auto order = info.seekable ? BoxLog::Order::any : BoxLog::Order::rising;
    threads_->box_log = std::make_shared<BoxLog>(writes.boxes, writes.overwrite, order, info);
  }
  if (writes.output) {
    threads_->output = threads_->outputs->start_recording(
        fed_by(std::move(*writes.output), input, threads_->pipeline, info),
        Recording::timing_for(info));
  }
  threads_->loader->load(
      {std::move(input), std::move(boxes), threads_->box_log, std::move(reference)},
      std::move(source));
}

void Engine::close() {
  const bool has_finished = status().finished;
  threads_->loader.reset();
  threads_->filter_thread.reset();
  threads_->metrics_worker.reset();
  threads_->scan_worker.reset();
  threads_->outputs.reset();
  stop_virtual_camera();
  const std::shared_ptr<Recording> output = std::exchange(threads_->output, nullptr);
  const std::shared_ptr<BoxLog> log = std::exchange(threads_->box_log, nullptr);
  const bool whole =
      output ? output->writer().wait() : has_finished || !log || !log->would_replace_with_partial();
  if (log) log->end(whole);
  if (!whole) throw Error(cut_short(output ? output->progress().target : log->path()));
}

void Engine::limit_frames(std::int64_t frames) {
  threads_->control.call(&Player::limit_frames, frames);
}

void Engine::sample_quality() {
  threads_->control.call(&FilterScheduler::sample_quality);
}

void Engine::adopt_segmenter(std::shared_ptr<PersonSegmenter> segmenter) {
  threads_->control.call(&FilterScheduler::adopt_segmenter, std::move(segmenter));
}

void Engine::set_sdr(bool sdr) {
  threads_->control.call(&FilterScheduler::set_sdr, sdr);
}

void Engine::set_mirror(bool mirror) {
  threads_->control.call(&FilterScheduler::set_mirror, mirror);
}

void Engine::set_detection(const Detection& detection) {
  threads_->control.call(&FilterScheduler::set_detection, detection);
}

void Engine::set_edits(const BoxEdits& edits) {
  threads_->control.call(&FilterScheduler::set_edits, edits);
}

void Engine::set_pipeline(Pipeline pipeline, PreviewOptions preview) {
  if (pipeline == threads_->pipeline && preview == threads_->preview) return;
  threads_->control.call(&FilterScheduler::set_pipeline, pipeline, preview);
  threads_->pipeline = std::move(pipeline);
  threads_->preview = std::move(preview);
}

void Engine::set_part(const TimeRange& part) {
  threads_->control.call(&FilterScheduler::set_part, part);
}

void Engine::set_scanning(bool is_running) {
  threads_->control.call(&FilterScheduler::set_scanning, is_running);
}

void Engine::set_playing(bool playing) {
  threads_->control.call(&Player::set_playing, playing);
}

void Engine::set_looping(bool looping) {
  threads_->control.call(&Player::set_looping, looping);
}

void Engine::seek(std::int64_t index) {
  threads_->control.call(&Player::seek, index);
}

void Engine::step(int frames) {
  threads_->control.call(&Player::step, frames);
}

void Engine::start_export(SinkRequest request, const TimeRange& part) {
  threads_->attempt([&] { threads_->outputs->start_export(std::move(request), part, ""); });
}

void Engine::start_batch(Batch batch, SinkRequest request) {
  threads_->attempt([&] {
    threads_->outputs->start_batch(std::move(batch), threads_->pipeline, std::move(request));
  });
}

void Engine::export_boxes(std::string path, bool overwrite) {
  threads_->attempt([&] {
    threads_->outputs->start_export({.target = "null", .overwrite = overwrite}, {},
                                    std::move(path));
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
    require_boxes(threads_->pipeline, now.input);
    // A clip may loop or seek while it is recorded, so its sound is left out.
    if (now.source->kind != SourceKind::live) now.source->audio = nullptr;
    now.source->chapters.clear();
    now.source->origin_seconds.reset();
    now.source->frame_count.reset();
    threads_->outputs->start_recording(
        fed_by(std::move(request), now.input, threads_->pipeline, *now.source),
        Recording::Timing::as_played);
  });
}

void Engine::stop_recording() {
  threads_->control.call(&Player::stop_recording);
}

void Engine::start_virtual_camera(VirtualCameraRequest request) {
  stop_virtual_camera();
  PlaybackThread& control = threads_->control;
  request.note = control.notifier(Notice::Level::warning);
  request.on_status = [&control, announce = announce_changes(control.notifier(
                                     Notice::Level::info))](const VirtualCameraStatus& status) {
    announce(status);
    control.wake();
  };
  threads_->virtual_camera = std::make_shared<VirtualCameraFeed>(
      threads_->backend, std::move(request), control.notifier(Notice::Level::error));
  control.call(&Player::set_virtual_camera, threads_->virtual_camera);
}

void Engine::stop_virtual_camera() {
  if (!threads_->virtual_camera) return;
  threads_->virtual_camera->close();
  threads_->control.call(&Player::set_virtual_camera, nullptr);
  threads_->virtual_camera.reset();
}

void Engine::save_frame(Frame frame, std::string path, bool overwrite) {
  threads_->attempt([&] {
    require_boxes(threads_->pipeline, status().input);
    threads_->outputs->save_frame(std::move(frame), threads_->pipeline, std::move(path), overwrite);
  });
}

std::shared_ptr<const ProcessedFrame> Engine::latest() const {
  return threads_->control.snapshot()->latest;
}

std::shared_ptr<const FrameMetrics> Engine::metrics() const {
  return threads_->control.snapshot()->metrics;
}

EngineStatus Engine::status() const {
  const std::shared_ptr<const PlaybackSnapshot> snapshot = threads_->control.snapshot();
  EngineStatus status = snapshot->status;
  status.fps = snapshot->rate.per_second(Clock::now());
  if (snapshot->recording) status.recording = snapshot->recording->progress();
  if (threads_->outputs) status.exporting = threads_->outputs->export_progress();
  if (threads_->virtual_camera) status.virtual_camera = threads_->virtual_camera->status();
  return status;
}

std::vector<Notice> Engine::take_notices() {
  std::vector<Notice> notices;
  while (auto notice = threads_->control.take_notice()) notices.push_back(std::move(*notice));
  return notices;
}

RunStats Engine::stats() const {
  return threads_->control.call(&Player::stats);
}

}  // namespace filterscope
