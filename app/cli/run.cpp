#include "cli/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <future>
#include <system_error>

#include "cli/interrupt.hpp"
#include "cli/reports.hpp"
#include "cli/side_files.hpp"
#include "core/error.hpp"
#include "detect/detector.hpp"
#include "detect/inference/person_segmenter.hpp"
#include "engine/batch/batch.hpp"
#include "engine/exporter.hpp"
#include "engine/reading/uploader.hpp"
#include "filters/runtime/files.hpp"
#include "media/names.hpp"
#include "media/trimmed_source.hpp"
#include "media/virtual_camera.hpp"
#include "ui/state/last_source.hpp"
#include "ui/viewer_window.hpp"

namespace filterscope {
namespace {

// After a fault, only a new process can use the GPU.
[[noreturn]] void restart(std::vector<std::string> words) {
  words.insert(words.begin(), "filterscope");
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  execv("/proc/self/exe", arguments.data());
  throw std::system_error(errno, std::generic_category(), "cannot restart");
}

SinkRequest sink_request_of(const Options& options, Note note) {
  return {.target = options.output,
          .overwrite = options.overwrite,
          .quality = options.quality,
          .encoder = options.encoder,
          .frame_limit = options.frames,
          .note = std::move(note)};
}

// The run of one source.
class FilterRun {
 public:
  FilterRun(const Options& options, const BackendChoice& choice, std::stop_token stop, Note note,
            Batch::Progress progress)
      : options_(suited_to(choice.backend->kind(), options)),
        choice_(choice),
        stop_(std::move(stop)),
        note_(std::move(note)),
        progress_(std::move(progress)),
        input_(options.input) {
    input_.source = suited_to(*choice_.backend, input_.source);
    input_.source.with_audio = options.window || options.output != "null";
  }

  const Pipeline& pipeline() const { return options_.pipeline; }

  // Returns whether the output is whole.
  bool without_window() {
    std::unique_ptr<Source> source = open_input();
    check_spared_ids(&source->info());
    ExportJob job{.input = input_,
                  .boxes = open_boxes(input_, source->info()),
                  .pipeline = options_.pipeline,
                  .samples_quality = options_.measures(),
                  .save_boxes = options_.save_boxes,
                  .output = sink_request_of(options_, note_),
                  .progress = progress_};
    const ExportResult result =
        run_export(*choice_.backend, std::move(source), std::move(job), stop_);
    write_stats(std::nullopt, result.stats);
    if (!input_.reference.empty() && result.whole) note_(quality_report(result.stats));
    if (result.whole && !result.redaction.empty()) note_(result.redaction);
    return result.whole;
  }

  // Opens all that the window needs. Any thread may call it.
  ViewerOptions viewer_options() const {
    ViewerOptions viewer{.input = input_,
                         .source = open_input_for_window(),
                         .pipeline = options_.pipeline,
                         .restores = options_.restores(),
                         .unconfirmed_preset = options_.preset_runs_code ? options_.preset : "",
                         .writes = {.boxes = options_.save_boxes, .overwrite = options_.overwrite},
                         .interop = options_.interop,
                         .frames = options_.frames,
                         .screenshot = options_.screenshot,
                         .samples_quality = !options_.stats.empty(),
                         .remember = !options_.is_scripted(),
                         .report = note_,
                         .stop = stop_};
    check_spared_ids(viewer.source ? &viewer.source->info() : nullptr);
    if (options_.has_fixed_output()) {
      viewer.writes.output = sink_request_of(options_, note_);
    } else if (!options_.output.empty()) {
      viewer.virtual_camera = viewer.source
                                  ? virtual_camera_for(viewer.source->info(), options_.output)
                                  : VirtualCameraRequest{options_.output};
      viewer.virtual_camera->source_name = input_.source.name;
    }
    // Open each model now, so that a bad one fails the run.
    if (!input_.detection.detector.empty()) {
      open_detector(input_.detection, *choice_.backend, note_, stop_);
    }
    if (needs_person(options_.pipeline)) {
      viewer.segmenter =
          std::make_shared<PersonSegmenter>(input_.person_model, *choice_.backend, note_, stop_);
    }
    if (viewer.source) {
      const SourceInfo whole = viewer.source->info();
      check_trimmable(whole, input_.part);
      // Otherwise the part becomes the marks on the seek bar.
      if (options_.has_fixed_output() || !whole.seekable)
        viewer.source = trim(std::move(viewer.source), input_, stop_);
      if (is_scannable(input_.source, whole))
        viewer.input.tracks = scan_for_window(viewer.source->info());
    }
    return viewer;
  }

  void write_side_files(const ViewerResult& result) const {
    save_preset(options_, result.pipeline, result.detection);
    write_stats(result.present, result.stats);
  }

 private:
  std::unique_ptr<Source> open_input() const {
    try {
      return open_source(input_.source, stop_);
    } catch (const Error&) {
      if (!stop_.stop_requested()) throw;
      throw Error("interrupted while opening " + media::display_name(input_.source.name));
    }
  }

  // Only a scan knows the cuts, across which an id could pass to someone else.
  void check_spared_ids(const SourceInfo* source) const {
    if (input_.edits.spared_ids.empty() || input_.detection.detector.empty()) return;
    if (source != nullptr &&
        (source->kind == SourceKind::still || is_scannable(input_.source, *source)))
      return;
    throw UsageError(
        "--spare with a detector needs one image or a video file; save the source as one first");
  }

  // What the window writes must hide as an export does, and --spare needs the scan's ids.
  std::shared_ptr<const ClipTracks> scan_for_window(const SourceInfo& source) const {
    const bool needs_scan = options_.has_fixed_output() || !options_.save_boxes.empty() ||
                            !options_.screenshot.empty() || !input_.edits.spared_ids.empty();
    if (!needs_scan || input_.detection.detector.empty()) return nullptr;
    const auto show = [&](const OutputProgress& progress, std::int64_t) { progress_(progress); };
    const bool is_trimmed = !source.seekable;
    const std::optional<std::int64_t> frames = is_trimmed || input_.part.start == 0
                                                   ? frames_to_scan(source, options_.frames)
                                                   : std::nullopt;
    auto tracks =
        ClipScanner(*choice_.backend)
            .tracks_for({input_.source.name, input_.detection, frames, note_, show}, stop_);
    if (!tracks) throw Error("interrupted while scanning " + input_.source.name);
    return tracks;
  }

  // Null for a camera that the window is to open. It retries one that is missing or busy.
  std::unique_ptr<Source> open_input_for_window() const {
    if (!is_camera(input_.source) || options_.is_scripted()) return open_input();
    if (options_.output.empty()) return nullptr;
    // The virtual camera takes the real one's size if it can. It must start even if the call still
    // holds the real one, or the user could not switch the call over to it.
    try {
      return open_input();
    } catch (const Error&) {
      return nullptr;
    }
  }

  void write_stats(std::optional<PresentPath> present, const RunStats& stats) const {
    if (options_.stats.empty()) return;
    write_side_file(options_.stats, stats_report(choice_.backend->kind(), present, stats));
  }

  const Options options_;
  const BackendChoice& choice_;
  std::stop_token stop_;
  Note note_;
  Batch::Progress progress_;
  SourceSettings input_;
};

// Calls `open` with the last window's source if that is wanted and opens, or else with `options`.
ViewerOptions open_with_last_source(const Options& options, const std::stop_token& stop,
                                    const std::function<ViewerOptions(const Options&)>& open) {
  const std::string last = options.restores_source() ? stored_source() : "";
  if (last.empty()) return open(options);
  std::string problem = last + " is gone";
  try {
    Options restored = options;
    restored.input.source.name = last;
    if (is_file_or_folder(last)) return open(restored);
  } catch (const Error& error) {
    if (stop.stop_requested()) throw;
    problem = error.what();
  }
  ViewerOptions viewer = open(options);
  viewer.warning = "the demo takes the place of the last source: " + problem;
  return viewer;
}

void run_in_window(const Options& options, Console& console, const std::stop_token& interrupt) {
  std::stop_source stop;
  const std::stop_callback relay(interrupt, [&] { stop.request_stop(); });
  BackendChoice choice;
  std::optional<FilterRun> run;
  // A person sees the window while CUDA starts. A script gets none until all else has opened.
  const bool is_early = !options.is_scripted();
  // The window comes first, since NVIDIA's driver holds OpenGL's start back until CUDA's is over.
  std::optional<ViewerWindow> window;
  std::exception_ptr no_window;
  try {
    if (is_early) window.emplace(true);
  } catch (const Error&) {
    no_window = std::current_exception();  // What is wrong with the input is reported first.
  }
  std::future<ViewerOptions> opening =
      std::async(is_early ? std::launch::async : std::launch::deferred, [&] {
        choice = choose_backend(options.backend);
        return open_with_last_source(options, stop.get_token(), [&](const Options& chosen) {
          return run
              .emplace(chosen, choice, stop.get_token(), std::bind_front(&Console::say, &console),
                       std::bind_front(&Console::show, &console))
              .viewer_options();
        });
      });

  const auto is_open = [&] {
    return opening.wait_for(Seconds::zero()) == std::future_status::ready;
  };
  if (window && !window->wait_until(is_open)) {
    window.reset();
    stop.request_stop();
    return;
  }
  ViewerOptions viewer;
  try {
    viewer = opening.get();
  } catch (const Error&) {
    // The viewer would have told of stored files that were set aside.
    if (window)
      std::ranges::for_each(window->saved.problems, std::bind_front(&Console::say, &console));
    throw;
  }
  if (no_window) std::rethrow_exception(no_window);
  if (!window) window.emplace(false);

  const ViewerResult result = run_viewer(*window, choice, std::move(viewer));
  window.reset();
  run->write_side_files(result);
  if (!result.restart.empty()) restart(result.restart);
}

void run_single(const Options& options, Console& console, const std::stop_token& stop) {
  const BackendChoice choice = choose_backend(options.backend);
  FilterRun run(options, choice, stop, std::bind_front(&Console::say, &console),
                std::bind_front(&Console::show, &console));
  const bool whole = run.without_window();
  save_preset(options, run.pipeline(), options.input.detection);
  // Stopping a virtual camera leaves nothing unfinished.
  if (!whole && !is_virtual_camera(options.output)) throw Error(cut_short(options.output));
}

// `common` with one source of the batch, and with the names that follow from that.
Options options_for(const std::string& source, Options common) {
  SourceSettings& input = common.input;
  input.source.name = source;
  common.output = fill_target(common.output, source);
  for (std::string* name : {&common.save_boxes, &common.stats, &input.boxes.from, &input.reference})
    *name = fill_name(*name, source);
  for (std::string& name : input.more_boxes) name = fill_name(name, source);
  return common;
}

void run_batch(Options options, Console& console, const std::stop_token& stop) {
  const Note say = std::bind_front(&Console::say, &console);
  const std::vector<std::string> sources = batch_sources(std::exchange(options.sources, {}), say);
  if (sources.size() > 1 && !options.input.edits.spared_ids.empty())
    throw UsageError("the ids of --spare belong to one source; filter that alone");
  if (sources.size() > 1 && options.save_boxes == "-")
    throw UsageError("the boxes of a batch need a file each; use --save-boxes 'out/{name}.json'");
  std::vector<BatchFile> files;
  for (const std::string& source : sources) {
    const Options own = options_for(source, options);
    files.push_back({own.input, own.output, {own.save_boxes, own.stats}});
  }
  files.front().side_files.push_back(options.save_preset);
  const Batch batch(std::move(files), options.pipeline);
  const BackendChoice choice = choose_backend(options.backend);

  const auto export_file = [&](std::size_t place, const Note& note,
                               const Batch::Progress& progress) {
    Options own = options_for(sources[place], options);
    if (place > 0) own.save_preset.clear();
    check_side_files(own);
    FilterRun run(own, choice, stop, note, progress);
    save_preset(own, run.pipeline(), own.input.detection);
    return run.without_window();
  };
  const BatchResult result =
      batch.run(export_file, say, std::bind_front(&Console::show, &console), stop);
  if (!result.is_complete()) throw Error(result.text());
  say(result.text());
}

}  // namespace

void run_filters(const Options& options, Console& console) {
  check_files(options.pipeline);
  if (!options.is_batch()) check_side_files(options);
  if (!options.output.empty() && !options.output.ends_with("{ext}"))
    check_target(sink_request_of(options, nullptr));
  if (options.input.asks_for_boxes() && options.save_boxes.empty() &&
      !uses_boxes(options.pipeline)) {
    console.say("no stage uses the boxes; add -f boxes, or region=boxes to a stage");
  }
  if (!options.output.empty() && lacks_boxes(options.pipeline, options.input)) {
    throw UsageError("a stage has a region, but there are no boxes; add --detect faces or --boxes");
  }
  const InterruptHandler interrupt;
  if (options.window) return run_in_window(options, console, interrupt.token());
  if (options.is_batch()) return run_batch(options, console, interrupt.token());
  run_single(options, console, interrupt.token());
}

}  // namespace filterscope
