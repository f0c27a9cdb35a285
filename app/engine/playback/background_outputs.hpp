#pragma once

#include "engine/engine.hpp"
#include "engine/playback/playback_thread.hpp"

namespace filterscope {

// What the window writes in the background: exports, recordings and single frames. Each ends in a
// Notice. It belongs to the engine's caller, and destroying it waits for them.
class BackgroundOutputs {
 public:
  BackgroundOutputs(Backend& backend, PlaybackThread& control, ClipScanner& scanner,
                    OpenSource opener);
  ~BackgroundOutputs();

  // These throw Error if they cannot begin.
  void start_export(SinkRequest request, const TimeRange& part, std::string save_boxes);
  void start_batch(Batch batch, Pipeline pipeline, SinkRequest request);
  std::shared_ptr<Recording> start_recording(SinkRequest request, Recording::Timing timing);

  void save_frame(Frame frame, const Pipeline& pipeline, std::string path, bool overwrite);
  void cancel_export() { cancel_export_.request_stop(); }
  std::optional<OutputProgress> export_progress() const { return export_progress_.get(); }

 private:
  void refuse_second_export() const;
  // `task` is called on another thread, with what shows its progress and what cancels it.
  void run_export_task(const OutputProgress& first,
                       std::function<void(const Batch::Progress&, const std::stop_token&)> task);
  void run_async(std::function<void()> task);
  void notify_outcome(const std::string& target, bool whole, const std::string& detail = "");

  Backend& backend_;
  PlaybackThread& control_;
  ClipScanner& scanner_;
  OpenSource opener_;
  std::stop_source cancel_export_;
  Published<std::optional<OutputProgress>> export_progress_;
  std::vector<std::future<void>> tasks_;
};

}  // namespace filterscope
