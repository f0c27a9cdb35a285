#include "cli/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "cli/interrupt.hpp"
#include "cli/reports.hpp"
#include "cli/side_files.hpp"
#include "core/error.hpp"
#include "detect/detector.hpp"
#include "detect/inference/person_segmenter.hpp"
#include "engine/exporter.hpp"
#include "engine/reading/uploader.hpp"
#include "filters/runtime/files.hpp"
#include "media/names.hpp"
#include "media/virtual_camera.hpp"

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

class FilterRun {
 public:
  FilterRun(const Options& options, Console& console)
      : options_(options),
        console_(console),
        choice_(choose_backend(options.backend)),
        input_(options.input) {
    input_.source = suited_to(*choice_.backend, input_.source);
    input_.source.with_audio = options.window || options.output != "null";
  }

  void without_window() {
    const std::unique_ptr<Source> source = open_input();
    check_spared_ids(&source->info());
    ExportJob job{.input = input_,
                  .boxes = open_boxes(input_, source->info()),
                  .pipeline = options_.pipeline,
                  .samples_quality = options_.measures(),
                  .save_boxes = options_.save_boxes,
                  .output = output(),
                  .progress = [&](const OutputProgress& progress) { console_.show(progress); }};
    const ExportResult result =
        run_export(*choice_.backend, *source, std::move(job), interrupt_.token());
    write_stats(std::nullopt, result.stats);
    if (!input_.reference.empty() && result.whole) console_.say(quality_report(result.stats));
    if (result.whole && !result.redaction.empty()) console_.say(result.redaction);
    save_preset(options_, options_.pipeline, input_.detection);
    // Stopping a virtual camera leaves nothing unfinished.
    if (!result.whole && !is_virtual_camera(options_.output))
      throw Error(cut_short(options_.output));
  }

  void in_window() {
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
                         .report = say(),
                         .stop = interrupt_.token()};
    check_spared_ids(viewer.source ? &viewer.source->info() : nullptr);
    if (options_.has_fixed_output()) {
      viewer.writes.output = output();
    } else if (!options_.output.empty()) {
      viewer.virtual_camera = viewer.source
                                  ? virtual_camera_for(viewer.source->info(), options_.output)
                                  : VirtualCameraRequest{options_.output};
      viewer.virtual_camera->source_name = input_.source.name;
    }
    // Open each model now, so that a bad one fails the run before the window opens.
    if (!input_.detection.detector.empty()) {
      open_detector(input_.detection, *choice_.backend, say(), interrupt_.token());
    }
    if (needs_person(options_.pipeline)) {
      viewer.segmenter = std::make_shared<PersonSegmenter>(input_.person_model, *choice_.backend,
                                                           say(), interrupt_.token());
    }
    if (viewer.source) viewer.input.tracks = scan_for_window(viewer.source->info());
    const ViewerResult result = run_viewer(choice_, std::move(viewer));
    save_preset(options_, result.pipeline, result.detection);
    write_stats(result.present, result.stats);
    if (!result.restart.empty()) restart(result.restart);
  }

 private:
  std::unique_ptr<Source> open_input() const {
    try {
      return open_source(input_.source, interrupt_.token());
    } catch (const Error&) {
      if (!interrupt_.token().stop_requested()) throw;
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
    if (!needs_scan || input_.detection.detector.empty() || !is_scannable(input_.source, source))
      return nullptr;
    const auto show = [&](const OutputProgress& progress, std::int64_t) {
      console_.show(progress);
    };
    auto tracks =
        ClipScanner(*choice_.backend)
            .tracks_for({input_.source.name, input_.detection, options_.frames, say(), show},
                        interrupt_.token());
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

  SinkRequest output() const {
    return {.target = options_.output,
            .overwrite = options_.overwrite,
            .quality = options_.quality,
            .frame_limit = options_.frames,
            .note = say()};
  }

  Note say() const {
    return [this](const std::string& text) { console_.say(text); };
  }

  void write_stats(std::optional<PresentPath> present, const RunStats& stats) const {
    if (options_.stats.empty()) return;
    write_side_file(options_.stats, stats_report(choice_.backend->kind(), present, stats));
  }

  const Options& options_;
  Console& console_;
  InterruptHandler interrupt_;
  BackendChoice choice_;
  SourceSettings input_;
};

}  // namespace

void run_filters(const Options& options, Console& console) {
  check_files(options.pipeline);
  check_side_files(options);
  if (options.input.asks_for_boxes() && options.save_boxes.empty() &&
      !uses_boxes(options.pipeline)) {
    console.say("no stage uses the boxes; add -f boxes, or region=boxes to a stage");
  }
  if (!options.output.empty() && lacks_boxes(options.pipeline, options.input)) {
    throw UsageError("a stage has a region, but there are no boxes; add --detect faces or --boxes");
  }
  FilterRun run(options, console);
  options.window ? run.in_window() : run.without_window();
}

}  // namespace filterscope
