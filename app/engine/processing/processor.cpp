#include "engine/processing/processor.hpp"

#include <utility>

namespace filterscope {

Processor::Processor(Backend& backend, Note note, std::function<void()> on_late_boxes,
                     const std::function<void()>& on_stage_ready)
    : backend_(backend),
      queue_(backend.make_queue()),
      converter_(backend),
      tracks_(backend, std::move(note), std::move(on_late_boxes)),
      runner_(backend, on_stage_ready),
      previews_(backend, runner_, on_stage_ready) {}

void Processor::filter(Frame frame, const FilterSettings& settings, BoxLog* box_log,
                       ProcessedFrame& result, const std::stop_token& stop) {
  const Input& input = settings.input;
  frame.annotations = tracks_.all_boxes(input.edits);
  result = {.before = frame, .after = frame, .boxes = frame.annotations.boxes, .shown = frame};
  if (box_log != nullptr) box_log->add(frame);

  frame.annotations = tracks_.visible_boxes(input.edits);
  if (input.sdr) frame.image = converter_.to_8_bit_srgb(frame.image, *queue_);
  if (input.mirror) frame = mirrored(std::move(frame), backend_, *queue_);
  result.shown = result.after = result.before = std::move(frame);

  // Trials go first, so that what the stages remember of this frame is from the true run.
  previews_.render_trials(settings, result, stop);
  run_stages(settings, result, stop);
  previews_.render_pinned(settings, result, stop);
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
