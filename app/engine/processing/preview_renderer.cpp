#include "engine/processing/preview_renderer.hpp"

#include <algorithm>

#include "filterscope/error.hpp"

namespace filterscope {
namespace {

// The other stages are switched off rather than left out, so that they keep their state.
Pipeline only(Pipeline pipeline, std::ptrdiff_t begin, std::ptrdiff_t end) {
  for (std::ptrdiff_t i = 0; i < std::ssize(pipeline); ++i)
    pipeline[i].enabled &= i >= begin && i < end;
  return pipeline;
}

std::ptrdiff_t place_of(std::optional<StageConfig::Id> id, const Pipeline& pipeline) {
  return std::ranges::find(pipeline, id, &StageConfig::id) - pipeline.begin();
}

Pipeline with_variant(Pipeline pipeline, std::ptrdiff_t place, StageConfig variant) {
  variant.enabled = true;
  if (variant.id() == pipeline[place].id()) {
    pipeline[place] = std::move(variant);
  } else {
    pipeline[place].enabled = false;
    pipeline.insert(pipeline.begin() + place, std::move(variant));
  }
  return pipeline;
}

}  // namespace

std::set<StageConfig::Id> set_of(std::initializer_list<std::optional<StageConfig::Id>> ids) {
  std::set<StageConfig::Id> set;
  for (const auto& id : ids) {
    if (id) set.insert(*id);
  }
  return set;
}

PreviewRenderer::PreviewRenderer(Backend& backend, Runner& runner,
                                 const std::function<void()>& again)
    : backend_(backend),
      runner_(runner),
      pinned_runner_(backend,
                     [this, again] {
                       is_pinned_stale_ = true;
                       if (again) again();
                     }),
      meter_(backend),
      queue_(backend.make_queue()) {}

void PreviewRenderer::render_trials(const FilterSettings& settings, ProcessedFrame& result,
                                    const std::stop_token& stop) {
  if (!settings.preview.trials) return;
  std::stop_source unwanted = settings.trials_unwanted;
  const std::stop_callback relay(stop, [&] { unwanted.request_stop(); });
  run_trials(settings, *settings.preview.trials, result, unwanted.get_token());
  if (unwanted.stop_requested()) result.tried.reset();
}

void PreviewRenderer::render_pinned(const FilterSettings& settings, ProcessedFrame& result,
                                    const std::stop_token& stop) {
  if (settings.preview.pinned) {
    run_pinned(settings, *settings.preview.pinned, result, stop);
  } else if (std::exchange(last_pinned_, std::nullopt)) {
    pinned_runner_.run({}, result.before);  // Its stages let go of their memory.
  }
}

void PreviewRenderer::run_trials(const FilterSettings& settings, const VariantRequest& trials,
                                 ProcessedFrame& result, const std::stop_token& stop) {
  const Pipeline& pipeline = settings.pipeline;
  const std::ptrdiff_t place = place_of(trials.stage, pipeline);
  if (place == std::ssize(pipeline)) return;
  const Crop crop = trials.crop.within(result.before.image->size());
  result.tried = trials;
  result.tried->crop = crop;

  const Pipeline head = only(pipeline, 0, place);
  RunResult start = runner_.run(head, result.before, stop, {set_of({noise_stage(head)})});
  std::shared_ptr<const Image> baseline;
  if (trials.baseline == VariantRequest::Baseline::reference) {
    const ProcessedFrame so_far{.before = result.before, .stages = std::move(start.stages)};
    const ReferenceFrame clean = clean_for(so_far, head, settings.input, settings.reference);
    const bool is_noise = trials.stage == noise_stage(pipeline) && settings.input.reference.empty();
    if (is_noise) baseline = start.frame.image;
    if (!is_noise && clean.fetch) baseline = clean.fetch(stop);
  }

  const Pipeline tail =
      only(pipeline, place, std::max(place, place_of(settings.preview.last_stage, pipeline)) + 1);
  for (const StageConfig& variant : trials.variants) {
    VariantResult& trial = result.trials.emplace_back();
    try {
      const RunResult run =
          runner_.run(with_variant(tail, place, variant), start.frame, stop, {.is_kept = true});
      if (stop.stop_requested()) return;
      const std::shared_ptr<const Image>& whole = run.frame.image;
      if (!baseline && trials.baseline == VariantRequest::Baseline::first_variant) baseline = whole;
      if (baseline) trial.comparison = meter_.compare(*whole, *baseline);
      trial.remark = run.stages.front().report.remark;
      trial.milliseconds = run.stages.front().milliseconds;
      const std::shared_ptr<Image> part = backend_.acquire(crop.size, whole->format());
      whole->format().visit([&]<typename Pixel>(Pixel) {
        queue_->copy(bytes_of(crop.of(whole->view<Pixel>())), part->bytes());
      });
      queue_->finish();
      trial.image = part;
    } catch (const DeviceLost&) {
      throw;
    } catch (const Error& error) {
      trial.problem = error.what();
    }
  }
}

void PreviewRenderer::run_pinned(const FilterSettings& settings, const Pipeline& pinned,
                                 ProcessedFrame& result, const std::stop_token& stop) {
  const auto as_shown = [&](const Pipeline& all) {
    return only(all, 0, place_of(settings.preview.last_stage, all) + 1);
  };
  const Pipeline shown = as_shown(pinned);
  const Frame& input = result.before;
  const bool is_known =
      !is_pinned_stale_.exchange(false) && last_pinned_ && last_pinned_->pipeline == shown &&
      last_pinned_->input.image == input.image &&
      last_pinned_->input.person().mask.has_value() == input.person().mask.has_value() &&
      last_pinned_->input.annotations.boxes == input.annotations.boxes;
  if (!is_known) {
    const Frame made = pinned_runner_.run(shown, input, stop).frame;
    // Just after pinning, only the main runner has the earlier frames.
    last_pinned_ = {shown, input,
                    shown == as_shown(settings.pipeline) ? result.shown.image : made.image};
  }
  result.pinned = last_pinned_->image;
}

}  // namespace filterscope
