#pragma once

#include "engine/engine.hpp"
#include "engine/playback/source_reader.hpp"

namespace filterscope {

// The thread that opens and closes sources, either of which can take seconds. It owns the
// SourceReader of the source that is open.
class SourceLoader {
 public:
  SourceLoader(Backend& backend, PlaybackThread& control, OpenSource opener);
  ~SourceLoader() { cancel_.request_stop(); }

  // Opens whatever is null, and plays it. Cancels an earlier request. One thread calls it.
  void load(OpenedInput opened, std::unique_ptr<Source> source = nullptr);

 private:
  struct Request {
    OpenedInput opened;
    std::unique_ptr<Source> source;
    std::stop_token cancel;
  };

  void serve(Request request);
  void await_camera(const SourceSettings& input, const std::stop_token& cancel);
  // Returns why it failed, unless it plays or was cancelled.
  std::optional<std::string> try_to_play(Request request);
  void close_source();

  Backend& backend_;
  PlaybackThread& control_;
  const OpenSource opener_;
  std::stop_source cancel_;  // Of the newest request. Only the caller's thread uses it.
  Channel<Request> requests_{1};
  std::optional<SourceReader> reader_;
  std::jthread thread_;
};

}  // namespace filterscope
