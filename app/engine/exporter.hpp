// Runs a source through a pipeline into a sink, as fast as the slowest of them allows.
//
//   decode -> upload -> filter -> download -> encode
//                              -> measure
//
// Each step has a thread, and each arrow holds a frame or two. A clip waits for room. A live source
// does not: a frame that the filters have not taken gives way to the next, except in a stream's
// burst. A video file with a detector is scanned first.
#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "backend/backend.hpp"
#include "engine/reading/box_reader.hpp"
#include "engine/scanning/clip_scanner.hpp"
#include "media/sink.hpp"

namespace filterscope {

struct ExportJob {
  SourceSettings input;
  BoxFeeds boxes;  // Opened from the input.
  Pipeline pipeline;
  bool samples_quality = false;
  std::string save_boxes;  // --save-boxes; empty for none.
  SinkRequest output;      // Its `note` must be set, and also gets warnings about the input.
  std::function<void(const OutputProgress&)> progress;  // After each frame; may be empty.
  ClipScanner* scanner = nullptr;  // One that has other users too; null for the export's own.
};

struct ExportResult {
  RunStats stats;
  bool whole = false;  // False if a stop cut a clip short. It is the normal end of a live source.
  std::string redaction;  // What was hidden and spared, for people; empty if no stage hides.
};

// The source was opened from the job's input, and is not trimmed yet. Throws UsageError or Error.
ExportResult run_export(Backend& backend, std::unique_ptr<Source> source, ExportJob job,
                        const std::stop_token& stop);

// The input's part of a source that was opened from it. Throws UsageError or Error.
std::unique_ptr<Source> trim(std::unique_ptr<Source> source, const SourceSettings& input,
                             const std::stop_token& stop);

// How many frames, from the clip's first, a scan must settle for an output of the trimmed source.
// Empty for all.
std::optional<std::int64_t> frames_to_scan(const SourceInfo& trimmed,
                                           std::optional<std::int64_t> frame_limit);

// Adds them to `files`.
media::InputFiles files_read(const SourceSettings& input, const Pipeline& pipeline,
                             media::InputFiles files = {});

// Fills in what a request says about the source.
SinkRequest fed_by(SinkRequest request, const SourceSettings& input, const Pipeline& pipeline,
                   const SourceInfo& source);

// Throws Error if a stage has a region, and nothing gives it boxes.
void require_boxes(const Pipeline& pipeline, const SourceSettings& input);

// Says how many frames a recording of a live source lacks.
std::string dropped_frames(std::int64_t count);

// Says that an output is not whole.
std::string cut_short(const std::string& target);

// How many frames the output will have, where that is known.
std::optional<std::int64_t> expected_frames(const SinkRequest& request);

}  // namespace filterscope
