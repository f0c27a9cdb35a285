#pragma once

#include <functional>
#include <map>
#include <memory>

#include "backend/format_converter.hpp"
#include "engine/processing/person_masker.hpp"
#include "engine/processing/preview_renderer.hpp"
#include "engine/processing/track_store.hpp"
#include "engine/reading/backdrop_reader.hpp"
#include "engine/writing/box_log.hpp"

namespace filterscope {

// All that is done to a frame between its upload and its use. The window and an export both run
// this, so what the one shows is what the other writes. It belongs to one thread.
class Processor {
 public:
  // `on_late_boxes` and `on_stage_ready` are called from other threads when the last frame would
  // now come out differently. They may be empty.
  Processor(Backend& backend, Note note, std::function<void()> on_late_boxes = {},
            const std::function<void()>& on_stage_ready = {});

  // The first step settles the frame's boxes.
  TrackStore& tracks() { return tracks_; }

  // The second gives that frame its boxes, adds them to `box_log` unless that is null, applies
  // --sdr and --mirror, and runs the stages and the previews. If it throws, `result` has as much as
  // there is. Given the frame's `segmentation`, it does not run the person model itself.
  void filter(Frame frame, const FilterSettings& settings, BoxLog* box_log, ProcessedFrame& result,
              const std::stop_token& stop, const Segmentation* segmentation = nullptr);

 private:
  bool must_succeed(const FilterSettings& settings) const;
  void supply_needs(Frame& frame, const FilterSettings& settings, const std::stop_token& stop,
                    const Segmentation* segmentation);
  void run_all(Frame frame, const FilterSettings& settings, BoxLog* box_log, ProcessedFrame& result,
               const std::stop_token& stop, const Segmentation* segmentation);
  std::shared_ptr<const Image> blank_image(Size size);
  void run_stages(const FilterSettings& settings, ProcessedFrame& result,
                  const std::stop_token& stop);

  Backend& backend_;
  Note note_;
  std::function<void()> on_stage_ready_;
  std::unique_ptr<Queue> queue_;
  FormatConverter converter_;
  TrackStore tracks_;
  std::optional<PersonMasker> masker_;
  MaskRefiner refiner_;  // For frames that come with their segmentation.
  std::map<std::string, BackdropReader> backdrops_;  // By path.
  // The ids and revisions of the stages. What has failed is tried again when they change.
  std::vector<std::pair<StageConfig::Id, std::uint64_t>> stages_seen_;
  Runner runner_;
  PreviewRenderer previews_;
};

}  // namespace filterscope
