#include "engine/processing/processor.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace filterscope {

Processor::Processor(Backend& backend, Note note, std::function<void()> on_late_boxes,
                     const std::function<void()>& on_stage_ready)
    : backend_(backend),
      note_(note),
      on_stage_ready_(on_stage_ready),
      queue_(backend.make_queue()),
      converter_(backend),
      tracks_(backend, std::move(note), std::move(on_late_boxes)),
      refiner_(backend, *queue_),
      runner_(backend, on_stage_ready),
      previews_(backend, runner_, on_stage_ready) {}

void Processor::filter(Frame frame, const FilterSettings& settings, BoxLog* box_log,
                       ProcessedFrame& result, const std::stop_token& stop,
                       const Segmentation* segmentation) {
  try {
    run_all(std::move(frame), settings, box_log, result, stop, segmentation);
  } catch (const DeviceLost&) {
    throw;
  } catch (const std::exception&) {
    result.has_failed = true;
    if (has_regions(settings.pipeline) || needs_person(settings.pipeline)) {
      result.after.image = blank_image(result.before.image->size());
      result.shown = result.after;
    }
    throw;
  }
}

std::shared_ptr<const Image> Processor::blank_image(Size size) {
  const Rgba grey{48, 48, 48, 255};
  const std::shared_ptr<Image> pixel = backend_.acquire({1, 1}), blank = backend_.acquire(size);
  queue_->ingest(RgbaPlane{{&grey, 1, 1}}, *pixel);
  queue_->dispatch(
      [&](auto& context) { resample_nearest(pixel->view(), {}, blank->view(), context); });
  queue_->finish();
  return blank;
}

void Processor::run_all(Frame frame, const FilterSettings& settings, BoxLog* box_log,
                        ProcessedFrame& result, const std::stop_token& stop,
                        const Segmentation* segmentation) {
  const SourceSettings& input = settings.input;
  frame.annotations = tracks_.all_boxes();
  result = {.before = frame, .after = frame, .boxes = frame.annotations.boxes, .shown = frame};

  frame.annotations = tracks_.visible_boxes(input.edits);
  if (box_log != nullptr) box_log->add(frame);
  if (input.sdr) frame.image = converter_.to_8_bit_srgb(frame.image, *queue_);
  if (input.mirror) frame = mirrored(std::move(frame), backend_, *queue_);
  supply_needs(frame, settings, stop, segmentation);
  result.shown = result.after = result.before = std::move(frame);

  // Trials go first, so that what the stages remember of this frame is from the true run.
  previews_.render_trials(settings, result, stop);
  run_stages(settings, result, stop);
  previews_.render_pinned(settings, result, stop);
  const std::string problem = result.before.person().problem;
  if (must_succeed(settings) && !problem.empty()) throw Error(problem);
}

// Whether a missing mask or backdrop is an error. In the window's preview the stages carry on, with
// the whole picture hidden or with a blur for a backdrop.
bool Processor::must_succeed(const FilterSettings& settings) const {
  return settings.writes_file || !on_stage_ready_;
}

void Processor::supply_needs(Frame& frame, const FilterSettings& settings,
                             const std::stop_token& stop, const Segmentation* segmentation) {
  decltype(stages_seen_) seen;
  for (const StageConfig& stage : settings.pipeline)
    seen.emplace_back(stage.id(), stage.revision());
  if (std::exchange(stages_seen_, seen) != seen) {
    backdrops_.clear();
    if (masker_ && masker_->has_failed()) masker_.reset();
  }

  const PreviewOptions& preview = settings.preview;
  std::vector<const Pipeline*> pipelines{&settings.pipeline};
  if (preview.pinned) pipelines.push_back(&*preview.pinned);
  if (preview.trials) pipelines.push_back(&preview.trials->variants);

  const SourceSettings& input = settings.input;
  const bool needs_mask =
      std::ranges::any_of(pipelines, [](const Pipeline* stages) { return needs_person(*stages); });
  if (!needs_mask || (masker_ && masker_->model() != input.person_model)) masker_.reset();
  if (segmentation != nullptr) {
    frame.set_person({refiner_.mask_of(frame, input.mirror, [&] { return *segmentation; })});
  } else if (needs_mask) {
    if (!masker_)
      masker_.emplace(backend_, input.person_model, note_, on_stage_ready_, settings.segmenter);
    masker_->add_mask(frame, input.mirror, must_succeed(settings), stop);
  }

  for (const Pipeline* stages : pipelines) {
    for (const StageConfig& stage : *stages) {
      const std::string path = stage.type().needs(stage).backdrop;
      if (!stage.enabled || path.empty() || frame.backdrops.contains(path)) continue;
      frame.backdrops[path] =
          backdrops_.try_emplace(path, backend_, path).first->second.backdrop_for(frame, stop);
      if (must_succeed(settings) && !frame.backdrops[path].image)
        throw Error(frame.backdrops[path].problem);
    }
  }
  std::erase_if(backdrops_,
                [&](const auto& entry) { return !frame.backdrops.contains(entry.first); });
}

void Processor::run_stages(const FilterSettings& settings, ProcessedFrame& result,
                           const std::stop_token& stop) {
  const PreviewOptions& preview = settings.preview;
  RunResult run = runner_.run(settings.pipeline, result.before, stop,
                              {set_of({preview.last_stage, noise_stage(settings.pipeline)}),
                               settings.is_kept, preview.lists_launches});
  result.shown = result.after = std::move(run.frame);
  result.stages = std::move(run.stages);
  if (const StageRun* last = result.find(preview.last_stage)) result.shown.image = last->out;
  result.clean = clean_for(result, settings.pipeline, settings.input, settings.reference);
}

}  // namespace filterscope
