#include "engine/scanning/clip_scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

#include "backend/format_converter.hpp"
#include "core/error.hpp"
#include "core/finally.hpp"
#include "core/limits.hpp"
#include "detect/detector.hpp"
#include "detect/inference/input_tensor.hpp"
#include "detect/scan/cut_detector.hpp"
#include "detect/scan/scan_cache.hpp"
#include "engine/scanning/clip_frame_reader.hpp"

namespace filterscope {
namespace {

// Repeats a task at an interval, but spends no more than a tenth of the time on it.
class Throttle {
 public:
  explicit Throttle(Seconds interval) : interval_(interval) {}

  void run_if_due(const std::function<void()>& task) {
    const Clock::time_point start = Clock::now();
    if (start - last_end_ < std::max(interval_, 10 * took_)) return;
    task();
    last_end_ = Clock::now();
    took_ = last_end_ - start;
  }

 private:
  Seconds interval_;
  Seconds took_{0};
  Clock::time_point last_end_ = Clock::now();
};

}  // namespace

bool is_scannable(const SourceRequest& request, const SourceInfo& source) {
  std::error_code absent;
  return source.kind == SourceKind::clip && source.seekable && !source.has_file_names &&
         request.name != "demo" && std::filesystem::is_regular_file(request.name, absent);
}

std::shared_ptr<const ClipTracks> ClipScanner::tracks_for(const ScanRequest& request,
                                                          const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!is_free_.wait(lock, stop, [&] { return !is_in_use_; })) return nullptr;
  is_in_use_ = true;
  lock.unlock();
  const Finally release([&] {
    const std::scoped_lock relock(mutex_);
    is_in_use_ = false;
    is_free_.notify_all();
  });

  const std::filesystem::path file = scan_file_for(request.clip, request.detection);
  if (std::exchange(file_, file) != file) {
    scan_ = {};
    scan_ = read_scan(file).value_or(Scan{.clip = fingerprint_of(request.clip)});
  }
  const TrackParams params(request.detection);
  const std::int64_t end = request.frames ? *request.frames + params.look_ahead() : INT32_MAX;
  if (request.frames != 0 && !scan_.is_complete && scan_.frames < end) {
    scan(request, std::min<std::int64_t>(end, INT32_MAX), stop);
    keep(request.note);
  }
  return stop.stop_requested() ? nullptr : std::make_shared<ClipTracks>(scan_, params);
}

void ClipScanner::scan(const ScanRequest& request, std::int64_t end,
                       const std::stop_token& stop) try {
  const Detection settings = scan_settings(request.detection);
  const std::unique_ptr<Detector> detector = open_detector(settings, backend_, request.note, stop);
  ClipFrameReader reader(backend_, request.clip, stop);
  // The motion detector's background depends on every frame before, so it sees them all again.
  const bool replays = settings.detector == "motion";
  const std::int64_t kept = scan_.frames;

  CutDetector cut_detector;
  const std::unique_ptr<Queue> queue = backend_.make_queue();
  inference::InputTensor thumbnail(backend_);
  const TensorParams reduced{.size = CutDetector::kThumbnail,
                             .scaled = CutDetector::kThumbnail,
                             .levels = {.gain = 1},
                             .averages = true};
  Throttle saving(Seconds(20)), showing(Seconds(2));
  OutputProgress progress{.target = request.clip, .is_scanning = true};
  if (reader.info().frame_count) progress.total = std::min(*reader.info().frame_count, end) - kept;
  const Clock::time_point began = Clock::now();
  // The next frame is decoded while this one is searched.
  const auto read_ahead = [&] {
    return std::async(std::launch::async, [&] { return reader.read(stop); });
  };
  std::future<std::optional<Frame>> next = read_ahead();
  while (scan_.frames < end) {
    const std::optional<Frame> frame = next.get();
    if (stop.stop_requested()) return;
    scan_.is_complete = !frame;
    if (!frame) return;
    next = read_ahead();
    const auto index = static_cast<std::int32_t>(frame->time.index);
    // A seek would miscount the frames of a damaged clip, so those that were scanned are decoded
    // again.
    if (!replays && index < kept - CutDetector::kMemory) continue;
    const bool is_new = index == scan_.frames;
    const Annotations found =
        is_new || replays ? detector->detect(*frame, index == 0, settings) : Annotations{};
    std::vector<std::int32_t> known_cuts;
    cut_detector.add(thumbnail.fill(frame->image->view(), reduced, Memory::host, *queue), index,
                     is_new ? scan_.cuts : known_cuts);
    if (!is_new) continue;
    if (std::ssize(scan_.sightings) + std::ssize(found.boxes) > kMaxBoxes)
      throw Error(
          fmt::format("the scan is past the limit of {} boxes; split {}", kMaxBoxes, request.clip));
    scan_.add_frame(found);
    scan_.stamps.push_back({frame->time.pts, frame->time.frames_lost});

    progress.frames = scan_.frames - kept;
    progress.seconds = Seconds(Clock::now() - began).count();
    if (request.progress) request.progress(progress, kept);
    saving.run_if_due([&] { keep(request.note); });
    if (!request.on_partial) continue;
    showing.run_if_due([&] {
      request.on_partial(std::make_shared<ClipTracks>(scan_, TrackParams(request.detection)));
    });
  }
} catch (const Error&) {
  if (!stop.stop_requested()) throw;  // A stop makes a download or an opening fail.
}

void ClipScanner::keep(const Note& note) try {
  if (scan_.frames > 0) keep_scan(file_, scan_);
} catch (const Error& error) {
  if (!std::exchange(has_warned_, true))
    note(fmt::format("the scan is not kept for next time: {}", error.what()));
}

}  // namespace filterscope
