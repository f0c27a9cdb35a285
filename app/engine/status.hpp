// What goes into the engine and what it reports.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/time_range.hpp"
#include "detect/box_feed.hpp"
#include "detect/detection.hpp"
#include "engine/box_edits.hpp"
#include "engine/processing/preview_options.hpp"
#include "filters/runtime/region.hpp"
#include "media/source.hpp"
#include "media/virtual_camera.hpp"

namespace filterscope {

// What to filter.
struct SourceSettings {
  SourceRequest source;
  BoxRequest boxes;  // With an empty `from`, frames keep the boxes that their source gave them.
  std::vector<std::string> more_boxes;  // Further places to read, with the same names and offset.
  std::string reference;  // The clean picture or video that PSNR and SSIM compare with.
  // These may change while it plays.
  TimeRange part;  // --start and --end, or the window's marks.
  bool mirror = false;
  bool sdr = false;  // Frames become 8-bit sRGB before the first stage.
  Detection detection;
  std::string person_model;  // Empty for the default one.
  BoxEdits edits;
  std::shared_ptr<const ClipTracks> tracks;  // From the clip's scan, as edited; null without one.

  bool asks_for_boxes() const { return !boxes.from.empty() || !detection.detector.empty(); }
  bool has_only_read_boxes() const { return !boxes.from.empty() && detection.detector.empty(); }
  bool has_boxes() const { return asks_for_boxes() || !edits.own.empty() || source.name == "demo"; }
};

// Whether a stage has a region, and nothing gives it boxes. No output may be written then.
inline bool lacks_boxes(const Pipeline& pipeline, const SourceSettings& input) {
  return has_regions(pipeline) && !input.has_boxes();
}

// The picture that PSNR and SSIM compare a frame with. It is fetched on demand.
struct ReferenceFrame {
  std::string name;        // For people; empty if there is none.
  bool is_chosen = false;  // By the user. The demo's clean frame is not.
  // Null for a frame that it does not have. Throws Error.
  std::function<std::shared_ptr<const Image>(const std::stop_token&)> fetch;
  std::shared_ptr<const Image> noisy;  // A noise stage's output, which counts as the input.
};

// A frame before and after the pipeline. All the images are the back end's.
struct ProcessedFrame {
  Frame before;
  Frame after;
  std::vector<StageRun> stages;
  std::vector<Box> boxes;  // All of them, hidden classes too, placed as in the source.
  ReferenceFrame clean;
  bool has_failed = false;  // `after` is then the input, or blank if a stage was to hide something.

  // What the PreviewOptions asked for.
  Frame shown;  // After its last stage.
  std::shared_ptr<const Image> pinned;
  std::optional<VariantRequest> tried;  // With the crop as it was taken.
  std::vector<VariantResult> trials;

  // Null unless that stage ran.
  const StageRun* find(std::optional<StageConfig::Id> id) const {
    const auto found = std::ranges::find(stages, id, &StageRun::id);
    return found != stages.end() ? &*found : nullptr;
  }
};

struct Notice {
  enum class Level : std::uint8_t { info, warning, error };
  Level level;
  std::string text;
};

// Where a batch stands.
struct BatchProgress {
  std::size_t file = 0;  // From 0.
  std::size_t files = 0;
  double done = 0;     // From 0 to 1.
  double seconds = 0;  // Since it began.
};

// An export or a recording that is under way.
struct OutputProgress {
  std::string target;
  std::int64_t frames = 0;
  std::optional<std::int64_t> total;
  double seconds = 0;        // Since it began.
  bool is_scanning = false;  // The frames are those of the scan that comes first.
  std::optional<BatchProgress> batch;

  // From 0 to 1, of all the files of a batch. Empty if the length is not known.
  std::optional<double> done() const {
    if (batch) return batch->done;
    // A container's count may be an estimate that the frames outrun.
    if (!total || *total < std::max<std::int64_t>(frames, 1)) return std::nullopt;
    return static_cast<double>(frames) / static_cast<double>(*total);
  }
  double elapsed() const { return batch ? batch->seconds : seconds; }
  std::optional<double> seconds_left() const {
    const double share = done().value_or(0);
    if (share == 0) return std::nullopt;
    return elapsed() * (1 - share) / share;
  }
};

// The window's scan of its clip.
struct ScanStatus {
  bool is_possible = false;  // The source is a video file.
  bool is_running = false;
  std::int64_t frames = 0;
};

struct EngineStatus {
  SourceSettings input;  // The one that is playing.
  std::optional<SourceInfo> source;
  std::string opening;       // The name of a source that is still being opened.
  std::string interruption;  // Why a live source gives no frames just now.
  std::string device_lost;   // Why the GPU takes no more work from this process.
  bool playing = false;
  bool looping = false;
  bool busy = false;      // A newer frame than latest() is on its way.
  bool finished = false;  // The frame limit is reached, or the source has no more to give.
  double fps = 0;         // Filtered frames a second, lately.
  std::int64_t dropped = 0;
  ScanStatus scan;
  std::optional<OutputProgress> exporting;
  std::optional<OutputProgress> recording;
  std::optional<VirtualCameraStatus> virtual_camera;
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
  std::int64_t redraws = 0;          // Of the window.
  std::optional<double> latency_ms;  // From a live source to an output.
  std::vector<Stage> stages;

  // Means over the frames that were measured.
  struct Quality {
    double noise = 0;
    std::optional<double> psnr;
    std::optional<double> ssim;
  };
  std::int64_t measured = 0;
  std::int64_t compared = 0;  // Those of them that the reference had.
  std::string reference;
  Quality input;
  Quality output;
  std::shared_ptr<const FrameMetrics> last_metrics;
};

}  // namespace filterscope
