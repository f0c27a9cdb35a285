#include "engine/playback/background_outputs.hpp"

#include <fmt/core.h>

#include <cmath>

#include "backend/format_converter.hpp"
#include "core/error.hpp"

namespace filterscope {

BackgroundOutputs::BackgroundOutputs(Backend& backend, PlaybackThread& control,
                                     ClipScanner& scanner, OpenSource opener)
    : backend_(backend), control_(control), scanner_(scanner), opener_(std::move(opener)) {}

BackgroundOutputs::~BackgroundOutputs() {
  cancel_export();
  control_.call(&Player::stop_recording);
  tasks_.clear();
}

void BackgroundOutputs::start_export(SinkRequest request, const TimeRange& part,
                                     std::string save_boxes) {
  const std::optional<SourceInfo> source = control_.snapshot()->status.source;
  refuse_second_export();
  if (!source) throw Error("there is nothing to export; open a source first");
  if (!source->seekable && source->kind != SourceKind::still) {
    throw Error(fmt::format("{} cannot be read a second time; record it instead", source->name));
  }
  ExportJob job = control_.call(&FilterScheduler::export_job);
  if (!save_boxes.empty()) job.pipeline.clear();
  require_boxes(job.pipeline, job.input);

  const std::string name = save_boxes.empty() ? request.target : save_boxes;
  job.input.source.with_audio = true;
  job.save_boxes = std::move(save_boxes);
  job.output = std::move(request);
  job.output.note = control_.notifier(Notice::Level::warning);
  job.input.part = part;
  job.scanner = &scanner_;
  run_export_task({.target = name, .total = source->frame_count},
                  [this, name, job = std::move(job)](const Batch::Progress& show,
                                                     const std::stop_token& stop) mutable {
                    job.progress = show;
                    const ExportResult result = run_export(
                        backend_, opener_(suited_to(backend_, job.input.source), stop), job, stop);
                    notify_outcome(name, result.whole, result.redaction);
                  });
}

void BackgroundOutputs::start_batch(Batch batch, Pipeline pipeline, SinkRequest request) {
  refuse_second_export();
  const OutputProgress first{.target = request.target,
                             .batch = BatchProgress{.files = batch.files().size()}};
  run_export_task(first, [this, batch = std::move(batch), pipeline = std::move(pipeline),
                          request = std::move(request)](const Batch::Progress& show,
                                                        const std::stop_token& stop) {
    const auto export_file = [&](std::size_t place, const Note& note,
                                 const Batch::Progress& progress) {
      const BatchFile& file = batch.files()[place];
      ExportJob job{.input = file.input,
                    .pipeline = pipeline,
                    .output = request,
                    .progress = progress,
                    .scanner = &scanner_};
      job.input.source.with_audio = true;
      job.output.target = file.target;
      job.output.note = note;
      require_boxes(pipeline, job.input);
      std::unique_ptr<Source> source = opener_(suited_to(backend_, job.input.source), stop);
      job.boxes = open_boxes(job.input, source->info());
      return run_export(backend_, std::move(source), std::move(job), stop).whole;
    };
    const BatchResult result =
        batch.run(export_file, control_.notifier(Notice::Level::warning), show, stop);
    control_.notify(result.is_complete() ? Notice::Level::info : Notice::Level::error,
                    result.text());
  });
}

void BackgroundOutputs::refuse_second_export() const {
  if (export_progress()) throw Error("an export is under way; wait for it or cancel it");
}

void BackgroundOutputs::run_export_task(
    const OutputProgress& first,
    std::function<void(const Batch::Progress&, const std::stop_token&)> task) {
  const Batch::Progress show = [this, name = first.target,
                                shown = 0.0](OutputProgress progress) mutable {
    constexpr double kSecondsBetweenUpdates = 0.1;
    if (std::abs(progress.elapsed() - shown) < kSecondsBetweenUpdates) return;
    shown = progress.elapsed();
    if (!progress.batch) progress.target = name;
    export_progress_.set(progress);
    control_.wake();
  };
  export_progress_.set(first);
  cancel_export_ = {};
  // The export takes over a scan that is under way.
  if (control_.snapshot()->status.scan.is_running)
    control_.call(&FilterScheduler::set_scanning, false);
  run_async([this, show, task = std::move(task), stop = cancel_export_.get_token()] {
    const Finally done([&] {
      control_.call(&FilterScheduler::refresh_tracks);
      export_progress_.set(std::nullopt);
    });
    task(show, stop);
  });
}

std::shared_ptr<Recording> BackgroundOutputs::start_recording(SinkRequest request,
                                                              Recording::Timing timing) {
  if (control_.snapshot()->recording) throw Error("a recording is under way; stop it first");
  const bool is_live = request.source.kind == SourceKind::live;
  request.note = control_.notifier(Notice::Level::warning);
  auto recording = std::make_shared<Recording>(backend_, std::move(request), timing);
  const std::int64_t dropped_before = control_.snapshot()->status.dropped;
  control_.call(&Player::start_recording, recording);
  run_async([this, recording, dropped_before, is_live] {
    const Finally done([&] { control_.call(&Player::on_recording_ended, recording.get()); });
    notify_outcome(recording->progress().target, recording->writer().wait());
    const std::int64_t dropped = control_.snapshot()->status.dropped - dropped_before;
    if (is_live && dropped > 0) control_.notify(Notice::Level::warning, dropped_frames(dropped));
  });
  return recording;
}

void BackgroundOutputs::save_frame(Frame frame, const Pipeline& pipeline, std::string path,
                                   bool overwrite) {
  const media::InputFiles inputs = files_read(control_.snapshot()->status.input, pipeline);
  run_async([=, this, frame = std::move(frame), path = std::move(path)]() mutable {
    check_replaceable(path, overwrite, inputs);
    const std::unique_ptr<Queue> queue = backend_.make_queue();
    const PixelFormat format = image_formats(path).nearest_to(frame);
    const auto image = FormatConverter(backend_).convert(std::move(frame.image), format, *queue);
    save_image(*queue->to_host(image), frame.alpha, path, overwrite);
    notify_outcome(path, true);
  });
}

void BackgroundOutputs::run_async(std::function<void()> task) {
  std::erase_if(tasks_, [](const std::future<void>& earlier) {
    return earlier.wait_for(Seconds::zero()) == std::future_status::ready;
  });
  tasks_.push_back(std::async(std::launch::async, [this, task = std::move(task)]() mutable {
    try {
      std::exchange(task, nullptr)();
      control_.wake();
    } catch (const std::exception& error) {
      control_.notify(Notice::Level::error, error.what());
    }
  }));
}

void BackgroundOutputs::notify_outcome(const std::string& target, bool whole,
                                       const std::string& detail) {
  if (whole) {
    control_.notify(Notice::Level::info,
                    fmt::format("saved {}{}{}", target, detail.empty() ? "" : ": ", detail));
  } else {
    control_.notify(Notice::Level::warning, cut_short(target));
  }
}

}  // namespace filterscope
