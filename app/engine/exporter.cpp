#include "engine/exporter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "core/channel.hpp"
#include "core/error.hpp"
#include "core/finally.hpp"
#include "engine/playback/metrics_worker.hpp"
#include "engine/processing/processor.hpp"
#include "engine/processing/segmenter_pool.hpp"
#include "engine/reading/backlog_budget.hpp"
#include "engine/redaction_summary.hpp"
#include "engine/stats_accumulator.hpp"
#include "engine/writing/output_clock.hpp"
#include "engine/writing/recording.hpp"
#include "filters/runtime/files.hpp"
#include "media/output/partial_file.hpp"
#include "media/trimmed_source.hpp"

namespace filterscope {
namespace {

// How many frames may be segmented while an earlier one is filtered. A live frame would only grow
// stale, and a lone image is done sooner by one network on several threads.
int frames_ahead(const Backend& backend, const SourceInfo& source, const Pipeline& pipeline) {
  if (!needs_person(pipeline) || source.kind == SourceKind::live || source.frame_count == 1)
    return 0;
  return SegmenterPool::threads_for(backend);
}

struct UploadedFrame {
  Frame frame;
  std::future<Segmentation> segmentation;  // Not valid unless frames are segmented ahead.
};

class Export {
 public:
  Export(Backend& backend, Source& source, bool is_scannable, ExportJob job)
      : backend_(backend),
        source_(source),
        job_(std::move(job)),
        is_live_(source.info().kind == SourceKind::live),
        is_scannable_(is_scannable),
        frames_ahead_(frames_ahead(backend, source.info(), job_.pipeline)),
        uploader_(backend, BoxReader(job_.boxes, source.info(), job_.output.note)),
        processor_(backend, job_.output.note),
        settings_{
            job_.pipeline, job_.input,
            job_.samples_quality ? open_reference(backend, job_.input, source.info()) : nullptr},
        recording_(backend, job_.output, Recording::timing_for(source.info())) {
    if (job_.save_boxes.empty()) return;
    check_replaceable(job_.save_boxes, true, job_.output.inputs);
    box_log_.emplace(job_.save_boxes, job_.output.overwrite, BoxLog::Order::rising, source.info());
  }

  ExportResult run(const std::stop_token& stop) {
    scan(stop);
    if (frames_ahead_ > 0)
      segmenters_.emplace(backend_, job_.input.person_model, frames_ahead_, job_.output.note, stop);
    const std::stop_callback relay(stop, [&] { reading_.request_stop(); });
    auto decoder = std::async(std::launch::async, [&] { return decode(); });
    auto uploader = std::async(std::launch::async, [&] { upload(); });
    auto measurer = std::async(std::launch::async, [&] { measure(stop); });
    filter(stop);
    measurer.get();
    uploader.get();
    SourceEnd end = decoder.get();

    const bool reached_end = !stop.stop_requested() && stats_.frames() != job_.output.frame_limit;
    if (reached_end && has_regions(job_.pipeline)) {
      uploader_.box_reader().confirm_boxes(stop);
      recording_.confirm_regions(job_.input.has_only_read_boxes());
    }

    Writer& writer = recording_.writer();
    if (stop.stop_requested() && !is_live_) writer.abandon();
    writer.end(std::move(end.audio));
    const bool whole = writer.wait();
    if (box_log_) box_log_->end(whole);
    if (whole) uploader_.box_reader().source_ended();
    RunStats stats = stats_.stats(dropped_);
    stats.frames = writer.frames_written();
    if (is_live_ && stats.frames > 0) stats.latency_ms = writer.latency_ms();
    if (is_live_ && stats.dropped > 0) job_.output.note(dropped_frames(stats.dropped));
    const std::string unused = redaction_.unused_ids(job_.input.edits.spared_ids);
    if (whole && !unused.empty()) job_.output.note(unused);
    return {stats, whole, redaction_.text(job_.pipeline, settings_.input.tracks.get())};
  }

 private:
  void scan(const std::stop_token& stop) {
    SourceSettings& input = settings_.input;
    input.tracks = nullptr;  // The file may have changed since the window's were made.
    if (input.detection.detector.empty() || !is_scannable_) return;
    // A call cannot wait for a scan, unless it needs the scan's ids.
    if (is_virtual_camera(job_.output.target) && input.edits.spared_ids.empty()) return;
    ScanRequest request{input.source.name, input.detection,
                        frames_to_scan(source_.info(), job_.output.frame_limit), job_.output.note};
    if (job_.progress)
      request.progress = [&](const OutputProgress& progress, std::int64_t) {
        job_.progress(progress);
      };
    ClipScanner own(backend_);
    input.tracks = with_edits(
        (job_.scanner != nullptr ? *job_.scanner : own).tracks_for(request, stop), input.edits);
    if (input.tracks && !input.edits.tracks.empty() && input.edits.clip != input.tracks->clip())
      job_.output.note(
          "the clip has changed since its tracks were edited, so every track is hidden");
  }

  SourceEnd decode() {
    const Finally close([&] { decoded_.close(); });
    // A live source drops frames, so only the filter step can tell when the limit is reached.
    for (std::int64_t count = 0; is_live_ || count != job_.output.frame_limit; ++count) {
      auto read = read_past_errors(source_, reading_.get_token(),
                                   [&](const ReadError& read_error) { report(read_error); });
      if (auto* end = std::get_if<SourceEnd>(&read)) return std::move(*end);
      interruption_.clear();
      if (!decoded_.push(std::get<SourceFrame>(std::move(read)))) break;
    }
    return {};
  }

  void report(const ReadError& read_error) {
    bool is_new = false;
    if (read_error.kind == ReadError::Kind::dropped) {
      ++dropped_;
      is_new = std::exchange(last_damage_, read_error.message) != read_error.message;
    } else if (read_error.kind == ReadError::Kind::notice) {
      is_new = true;
    } else {
      is_new = std::exchange(interruption_, read_error.message) != read_error.message;
    }
    if (is_new) job_.output.note(read_error.message);
  }

  void upload() {
    const Finally close([&] {
      reading_.request_stop();
      decoded_.close();
      uploaded_.close();
    });
    BacklogBudget budget(source_.info(), job_.boxes);
    while (std::optional<SourceFrame> decoded = decoded_.pop()) {
      uploader_.box_reader().wait_for_boxes(*decoded, has_regions(job_.pipeline),
                                            reading_.get_token());
      if (reading_.stop_requested()) return;
      Frame frame = uploader_.upload(std::move(*decoded));
      const bool must_replace =
          is_live_ && !budget.spend(has_regions(job_.pipeline), [&] { uploaded_.wait_for_room(); });
      if (std::optional<UploadedFrame> stale = must_replace ? uploaded_.try_pop() : std::nullopt) {
        frame.replace(std::move(stale->frame));
        ++dropped_;
      }
      std::future<Segmentation> segmentation;
      if (segmenters_) segmentation = segmenters_->submit(frame, job_.input.mirror);
      if (!uploaded_.push({std::move(frame), std::move(segmentation)})) return;
    }
  }

  void filter(const std::stop_token& stop) {
    const Finally close([&] {
      reading_.request_stop();
      uploaded_.close();
      filtered_.close();
    });
    const Clock::time_point began = Clock::now();
    const TrackStore::Mode mode{
        .effort = TrackStore::effort_for(job_.pipeline,
                                         is_live_ || is_virtual_camera(job_.output.target))};
    OutputProgress progress{.target = job_.output.target, .total = expected_frames(job_.output)};
    while (progress.frames != job_.output.frame_limit) {
      std::optional<UploadedFrame> next = uploaded_.pop();
      if (!next || stop.stop_requested()) return;
      try {
        processor_.tracks().update(next->frame, settings_.input, mode, stop);
      } catch (const DetectorThread::Cancelled&) {
        return;
      }
      std::optional<Segmentation> segmentation;
      if (next->segmentation.valid()) segmentation = next->segmentation.get();
      ProcessedFrame result;
      processor_.filter(std::move(next->frame), settings_, box_log_ ? &*box_log_ : nullptr, result,
                        stop, segmentation ? &*segmentation : nullptr);
      segmentation.reset();
      if (stop.stop_requested()) return;
      if (job_.samples_quality && is_sampled(result, progress.frames) && !filtered_.push(result))
        return;
      redaction_.add(result.before);
      Frame after = std::move(result.after);
      const std::vector<StageRun> stages = std::exchange(result, {}).stages;  // Frees the input.
      if (!recording_.add(std::move(after), job_.pipeline)) return;

      stats_.count_frame(stages);
      ++progress.frames;
      progress.seconds = Seconds(Clock::now() - began).count();
      if (job_.progress) job_.progress(progress);
    }
  }

  void measure(const std::stop_token& stop) {
    const Finally close([&] { filtered_.close(); });
    if (!job_.samples_quality) return;
    Meter meter(backend_);
    while (const std::optional<ProcessedFrame> frame = filtered_.pop()) {
      stats_.add_metrics(std::make_shared<FrameMetrics>(measure_frame(meter, *frame, stop)));
    }
  }

  Backend& backend_;
  Source& source_;
  const ExportJob job_;
  const bool is_live_;
  const bool is_scannable_;
  const int frames_ahead_;
  Uploader uploader_;
  std::optional<SegmenterPool> segmenters_;
  Processor processor_;
  FilterSettings settings_;
  Recording recording_;
  std::optional<BoxLog> box_log_;
  StatsAccumulator stats_;  // One thread adds frames to it, and another adds metrics.
  RedactionSummary redaction_;

  std::stop_source reading_;
  Channel<SourceFrame> decoded_{2};
  Channel<UploadedFrame> uploaded_{static_cast<std::size_t>(std::max(frames_ahead_, 1))};
  Channel<ProcessedFrame> filtered_{1};
  std::atomic<std::int64_t> dropped_ = 0;
  std::string last_damage_;
  std::string interruption_;
};

}  // namespace

ExportResult run_export(Backend& backend, std::unique_ptr<Source> source, ExportJob job,
                        const std::stop_token& stop) {
  // Framing goes by the faces that are easy to find.
  if (needs_faces(job.pipeline) && !has_regions(job.pipeline) && job.save_boxes.empty())
    job.input.detection.values.try_emplace("search", std::string("quick"));
  const bool can_scan = is_scannable(job.input.source, source->info());
  source = trim(std::move(source), job.input, stop);
  job.output = fed_by(std::move(job.output), job.input, job.pipeline, source->info());
  return Export(backend, *source, can_scan, std::move(job)).run(stop);
}

std::unique_ptr<Source> trim(std::unique_ptr<Source> source, const SourceSettings& input,
                             const std::stop_token& stop) {
  if (input.part.is_whole()) return source;
  using Approach = TrimmedSource::Approach;
  // Boxes go by the frames' numbers.
  const Approach approach = input.has_boxes() ? Approach::decode : Approach::seek;
  return std::make_unique<TrimmedSource>(std::move(source), input.part, approach, stop);
}

std::optional<std::int64_t> frames_to_scan(const SourceInfo& trimmed,
                                           std::optional<std::int64_t> frame_limit) {
  if (!frame_limit) return trimmed.end_index;
  return std::min(trimmed.first_index + *frame_limit, trimmed.end_index.value_or(INT64_MAX));
}

media::InputFiles files_read(const SourceSettings& input, const Pipeline& pipeline,
                             media::InputFiles files) {
  for (const std::string& name : {input.source.name, input.reference, input.boxes.from,
                                  input.boxes.names, input.detection.names, input.person_model})
    files.add(name);
  for (const std::string& name : input.more_boxes) files.add(name);
  if (std::filesystem::path model = input.detection.detector; model.has_extension()) {
    files.add(model);
    for (const char* beside : {".cfg", ".weights", ".names"})
      files.add(model.replace_extension(beside));
  }
  for (const StageConfig& stage : pipeline) {
    for (const std::string& path : files_of(stage)) files.add(path);
  }
  return files;
}

SinkRequest fed_by(SinkRequest request, const SourceSettings& input, const Pipeline& pipeline,
                   const SourceInfo& source) {
  request.source_name = input.source.name;
  request.inputs = files_read(input, pipeline);
  request.source = source;
  return request;
}

void require_boxes(const Pipeline& pipeline, const SourceSettings& input) {
  if (!lacks_boxes(pipeline, input)) return;
  throw Error(
      "nothing is saved, since a stage has a region and there are no boxes; find or draw some in "
      "the Boxes tab");
}

std::string dropped_frames(std::int64_t count) {
  return fmt::format("{} dropped: damaged, or too soon for the filters and the encoder",
                     count == 1 ? "1 frame was" : fmt::format("{} frames were", count));
}

std::string cut_short(const std::string& target) {
  return "stopped before the end, so " + target + " is not complete";
}

std::optional<std::int64_t> expected_frames(const SinkRequest& request) {
  const std::optional<std::int64_t> count = request.source.frame_count;
  if (count && request.frame_limit) return std::min(*count, *request.frame_limit);
  return count ? count : request.frame_limit;
}

}  // namespace filterscope
