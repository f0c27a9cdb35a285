#include "ui/actions/canvas_modes.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "engine/reading/reference.hpp"
#include "filters/runtime/registry.hpp"
#include "filters/stages/ladder.hpp"

namespace filterscope {
namespace {

void enter(CanvasState& canvas, CanvasMode mode, StageConfig& stage) {
  if (canvas.mode == CanvasMode::picture) canvas.tile_viewport.look_like(canvas.transform);
  canvas.mode = mode;
  canvas.subject = stage.id();
  stage.enabled = true;
}

bool can_sweep(const StageConfig& stage, const std::string& key) {
  return std::ranges::any_of(
      stage.params(), [&](const Param& param) { return param.key == key && is_sweepable(param); });
}

// Keeps the old variants if they are equal, since new ids would make the engine filter again.
void keep_variants(CanvasState& canvas, std::vector<StageConfig> variants) {
  const auto is_alike = [](const StageConfig& a, const StageConfig& b) {
    return &a.type() == &b.type() && a.given() == b.given();
  };
  if (!std::ranges::equal(canvas.variants, variants, is_alike))
    canvas.variants = std::move(variants);
}

}  // namespace

void start_sweep(CanvasState& canvas, StageConfig& stage, const std::string& key) {
  canvas.sweep = {{{key}}};
  enter(canvas, CanvasMode::sweep, stage);
}

void toggle_sweep(Document& document, CanvasState& canvas, Toasts& toasts) {
  if (canvas.mode == CanvasMode::sweep) {
    canvas.mode = CanvasMode::picture;
    return;
  }
  if (StageConfig* last = document.stage(canvas.subject);
      last != nullptr && can_sweep(*last, canvas.last_key) &&
      std::holds_alternative<Number>(last->param(canvas.last_key).kind)) {
    return start_sweep(canvas, *last, canvas.last_key);
  }
  for (StageConfig& stage : document.pipeline) {
    // A noise stage only makes the input for the stage that is being tuned.
    if (stage.id() == noise_stage(document.pipeline) && &stage != &document.pipeline.back())
      continue;
    for (const Param& param : stage.params()) {
      if (stage.enabled && is_sweepable(param) && std::holds_alternative<Number>(param.kind)) {
        return start_sweep(canvas, stage, param.key);
      }
    }
  }
  toasts.add({Notice::Level::warning, "no stage has a value to sweep; add one"});
}

void enter_teaching_mode(Document& document, CanvasState& canvas, CanvasMode mode) {
  const StageType& type = find_stage_type(mode == CanvasMode::two_blurs ? "blur" : "nlm");
  const auto is_such = [&](const StageConfig& stage) { return &stage.type() == &type; };
  if (StageConfig* last = document.stage(canvas.subject); last != nullptr && is_such(*last)) {
    return enter(canvas, mode, *last);
  }
  if (const auto found = std::ranges::find_if(document.pipeline, is_such);
      found != document.pipeline.end()) {
    return enter(canvas, mode, *found);
  }
  if (document.pipeline.size() < kMaxStages)
    enter(canvas, mode, document.pipeline.emplace_back(type));
}

void toggle_kernel_mode(CanvasState& canvas, StageConfig& stage, CanvasMode mode) {
  enter(canvas, canvas.mode == mode ? CanvasMode::picture : mode, stage);
}

void toggle_comparing(ViewState& view) {
  view.settings.compares = !view.settings.compares || view.canvas.mode != CanvasMode::picture;
  view.canvas.mode = CanvasMode::picture;
}

void pin_stages(Document& document, ViewState& view) {
  document.pinned = document.pipeline;
  view.settings.compares = true;
  view.canvas.mode = CanvasMode::picture;
}

void toggle_box_drawing(ViewState& view) {
  view.canvas.draws_boxes = !view.canvas.draws_boxes;
  view.canvas.selected_box.reset();
  if (view.canvas.draws_boxes) view.settings.tab = SideTab::boxes;
}

void leave_mode(ViewState& view) {
  CanvasState& canvas = view.canvas;
  if (canvas.mode != CanvasMode::picture) {
    canvas.mode = CanvasMode::picture;
  } else if (canvas.magnifies) {
    canvas.magnifies = false;
  } else if (view.settings.compares) {
    view.settings.compares = false;
  } else {
    canvas.last_stage.reset();
  }
}

void validate_canvas_mode(Document& document, CanvasState& canvas) {
  const auto runs = [](const StageConfig* stage) { return stage != nullptr && stage->enabled; };
  if (!runs(document.stage(canvas.last_stage))) canvas.last_stage.reset();
  const StageConfig* const subject = document.stage(canvas.subject);
  if (!runs(subject)) canvas.mode = CanvasMode::picture;
  if (canvas.mode != CanvasMode::sweep) return;
  std::erase_if(canvas.sweep.axes,
                [&](const SweepAxis& axis) { return !can_sweep(*subject, axis.key); });
  if (canvas.sweep.axes.empty()) canvas.mode = CanvasMode::picture;
}

PreviewOptions preview_options_for(Document& document, ViewState& view,
                                   const EngineSnapshot& snapshot) {
  CanvasState& canvas = view.canvas;
  validate_canvas_mode(document, canvas);
  PreviewOptions preview{.last_stage = canvas.last_stage,
                         .measures = view.settings.shows(SideTab::measure),
                         .lists_launches = view.settings.shows(SideTab::device)};
  const bool shows_all = canvas.mode == CanvasMode::picture ||
                         (canvas.mode == CanvasMode::sweep && canvas.sweep.has_later_stages);
  if (!shows_all) preview.last_stage = canvas.subject;
  constexpr Crop kWhole{0, 0, {kMaxFrameSide, kMaxFrameSide}};
  const StageConfig* const subject = document.stage(canvas.subject);
  switch (canvas.mode) {
    case CanvasMode::picture:
      if (view.settings.compares) preview.pinned = document.pinned;
      break;
    case CanvasMode::sweep:
      preview.trials = {canvas.subject, canvas.sweep.variants(*subject),
                        canvas.tile_viewport.crop()};
      break;
    case CanvasMode::matches:
      keep_variants(canvas, {nlm_matches(*subject, snapshot.report(canvas.subject).chosen)});
      preview.trials = {canvas.subject, canvas.variants, kWhole, VariantRequest::Baseline::none};
      break;
    case CanvasMode::ladder:
      keep_variants(canvas, nlm_ladder(*subject, snapshot.report(canvas.subject).chosen));
      preview.trials = {canvas.subject, canvas.variants, kWhole,
                        VariantRequest::Baseline::first_variant};
      break;
    case CanvasMode::weights:
    case CanvasMode::two_blurs:
    case CanvasMode::warp:
    case CanvasMode::exercise:
      break;
  }
  return preview;
}

Pipeline shown_stages(const Document& document, const CanvasState& canvas) {
  const auto last = std::ranges::find(document.pipeline, canvas.last_stage, &StageConfig::id);
  return {document.pipeline.begin(), last == document.pipeline.end() ? last : last + 1};
}

}  // namespace filterscope
