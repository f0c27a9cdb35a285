#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "filters/runner.hpp"
#include "media/sink.hpp"
#include "media/source.hpp"

namespace filterscope {

// What to filter.
struct Input {
  SourceRequest source;
  bool mirror = false;
  std::string boxes;  // --boxes; empty for none.
};

// A frame before and after the pipeline. Both images are the back end's.
struct Filtered {
  Frame before;
  Frame after;
  std::vector<StageTime> times;
};

struct Notice {
  enum class Level : std::uint8_t { info, warning, error };
  Level level;
  std::string text;
};

// An export or a recording that is under way.
struct OutputProgress {
  std::string target;
  std::int64_t frames = 0;
  std::optional<std::int64_t> total;
  double seconds = 0;  // Since it began.
};

struct EngineStatus {
  Input input;  // The one that is playing.
  std::optional<SourceInfo> source;
  std::string opening;       // The name of a source that is still being opened.
  std::string interruption;  // Why a live source gives no frames just now.
  bool playing = false;
  bool looping = false;
  bool busy = false;  // A newer frame than latest() is on its way.
  double fps = 0;     // Filtered frames a second, lately.
  std::int64_t dropped = 0;
  std::optional<OutputProgress> exporting;
  std::optional<OutputProgress> recording;
};

// The figures that --stats reports.
struct RunStats {
  struct Stage {
    std::string name;
    double median_ms = 0;
  };
  std::int64_t frames = 0;
  std::int64_t dropped = 0;
  double fps = 0;
  std::vector<Stage> stages;
};

// Plays a source through a pipeline at the source's own pace, on threads of its own. One thread
// calls it, and no call waits for a source or a filter. A failure becomes a Notice.
class Engine {
 public:
  // `wake` is called from other threads when there is a new frame, status or notice.
  Engine(Backend& backend, std::function<void()> wake);
  ~Engine();

  // Until the new source has opened, and if it fails to, the old one plays on.
  void open(Input input);
  // Plays a source that the caller has opened from `input`.
  void open(Input input, std::unique_ptr<Source> source);
  void set_mirror(bool mirror);
  // A paused picture is recomputed if the pipeline differs.
  void set_pipeline(Pipeline pipeline);

  void set_playing(bool playing);
  void set_looping(bool looping);
  void seek(std::int64_t index);
  void step(int frames);  // Pauses; may be negative.

  // Runs the whole input through the pipeline as it is now, in the background. The engine fills in
  // what the request says about the source.
  void start_export(SinkRequest request);
  void cancel_export();
  // Writes the frames that play from now on, each once.
  void start_recording(SinkRequest request);
  void stop_recording();
  // Saves the newest filtered frame as an image.
  void save_frame(std::string path, bool overwrite);

  // The newest finished frame; null before the first.
  std::shared_ptr<const Filtered> latest() const;
  EngineStatus status() const;
  std::vector<Notice> take_notices();
  RunStats stats() const;

 private:
  class Threads;
  std::unique_ptr<Threads> threads_;
};

}  // namespace filterscope
