#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "engine/batch/batch.hpp"
#include "engine/status.hpp"
#include "media/sink.hpp"

namespace filterscope {

class PersonSegmenter;

using OpenSource =
    std::function<std::unique_ptr<Source>(const SourceRequest&, const std::stop_token&)>;

// What the command line has the first source write while it plays.
struct PlaybackOutputs {
  // -o with --window. It gets every frame of a clip once, with its sound, and until then nothing
  // can seek.
  std::optional<SinkRequest> output;
  std::string boxes;  // --save-boxes; empty for none.
  bool overwrite = false;
};

// Plays a source through a pipeline at the source's own pace, on threads of its own. One thread
// calls it, and no call waits for a source or a filter. A command's effect shows in status() as
// soon as it returns. A failure becomes a Notice.
class Engine {
 public:
  // `wake` is called from other threads when there is a new frame, status or notice.
  Engine(Backend& backend, std::function<void()> wake, const OpenSource& opener = open_source);
  ~Engine();

  // Until the new source has opened, and if it fails to, the old one plays on. With no old one,
  // a camera is tried again and again, and the status's `interruption` says why it fails.
  void open(SourceSettings input);
  // Plays a source that the caller has opened from `input`. Throws if its boxes are bad, or what
  // is to be written cannot be opened. The input may have tracks, before any edits.
  void open(SourceSettings input, std::unique_ptr<Source> source, PlaybackOutputs writes = {});
  // Stops all work; after it only take_notices() and the const functions may be called. Throws
  // Error if what open() was to write has failed or is not whole.
  void close();
  // For --frames, before open(): plays exactly this many, and then the status is `finished`. A
  // still is played again and again until then.
  void limit_frames(std::int64_t frames);
  // For --stats, before open(): measures frames even if no preview asks for that.
  void sample_quality();
  // Before open(): takes over the input's person model, so that it is not opened again.
  void adopt_segmenter(std::shared_ptr<PersonSegmenter> segmenter);

  // With each of these, a paused picture is recomputed if the value differs.
  void set_mirror(bool mirror);
  void set_sdr(bool sdr);
  void set_detection(const Detection& detection);
  void set_edits(const BoxEdits& edits);
  void set_pipeline(Pipeline pipeline, PreviewOptions preview = {});

  // Playing loops within this part of a clip, though a seek may leave it.
  void set_part(const TimeRange& part);

  // Starts, stops or resumes the scan of a video file. What it has found is kept.
  void set_scanning(bool is_running);

  void set_playing(bool playing);
  void set_looping(bool looping);  // On at first.
  void seek(std::int64_t index);
  void step(int frames);  // Pauses; may be negative.

  // Runs that part of the input through the pipeline as it is now, in the background. The engine
  // fills in what the request says about the source.
  void start_export(SinkRequest request, const TimeRange& part = {});
  // The same for each file of a batch, with its own target in place of the request's.
  void start_batch(Batch batch, SinkRequest request);
  // The same, for the boxes alone, of the whole input.
  void export_boxes(std::string path, bool overwrite);
  void cancel_export();
  // Writes the frames that play from now on, each once.
  void start_recording(SinkRequest request);
  void stop_recording();
  // Shows what plays to other programs, whatever the source, and a card in place of a frame that
  // could not be filtered. Throws Error.
  void start_virtual_camera(VirtualCameraRequest request);
  void stop_virtual_camera();
  // Saves one of the frames of latest() as an image.
  void save_frame(Frame frame, std::string path, bool overwrite);

  // The newest finished frame; null before the first.
  std::shared_ptr<const ProcessedFrame> latest() const;
  // That of the newest frame that was measured; null before the first.
  std::shared_ptr<const FrameMetrics> metrics() const;
  EngineStatus status() const;
  std::vector<Notice> take_notices();
  RunStats stats() const;

 private:
  struct Threads;
  std::unique_ptr<Threads> threads_;
};

}  // namespace filterscope
