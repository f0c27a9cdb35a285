#include <fmt/core.h>

#include <algorithm>

#include "ui/panels/canvas/tiles.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/number_format.hpp"

namespace filterscope {
namespace {

std::string title_of(const Sweep& sweep, const StageConfig& variant) {
  std::string title;
  for (const SweepAxis& axis : sweep.axes) {
    title +=
        (title.empty() ? "" : ", ") + value_text(variant.param(axis.key), variant.value(axis.key));
  }
  return title;
}

double psnr_of(const VariantResult& trial) {
  return trial.comparison ? trial.comparison->psnr : 0;
}

// Whether the trials are of this sweep. Their crop and their other parameters may be out of date.
bool belongs_to_sweep(const std::optional<VariantRequest>& tried, const Sweep& sweep,
                      std::span<const StageConfig> variants) {
  const auto is_alike = [&](const StageConfig& asked, const StageConfig& made) {
    return asked.id() == made.id() && std::ranges::all_of(sweep.axes, [&](const SweepAxis& axis) {
             const auto given = made.given().find(axis.key);
             return given != made.given().end() && given->second == asked.value(axis.key);
           });
  };
  return tried && std::ranges::equal(variants, tried->variants, is_alike);
}

}  // namespace

void draw_sweep(const EngineSnapshot& snapshot, Document& document, CanvasState& canvas,
                TextureCache& textures, const Rect& area) {
  StageConfig& stage = *document.stage(canvas.subject);
  const Sweep& sweep = canvas.sweep;
  const std::vector<StageConfig> variants = sweep.variants(stage);
  const std::vector<Tile> tiles =
      lay_out_tiles(area, variants.size(), sweep.axes.size() > 1 ? sweep.columns(stage) : 0);
  const ProcessedFrame& frame = *snapshot.latest;
  if (const auto clicked =
          pan_and_zoom_tiles(canvas.tile_viewport, tiles, frame.before.image->size(), area)) {
    stage = variants[*clicked];
  }
  const bool is_hovered = ImGui::IsItemHovered();

  const bool is_ready =
      belongs_to_sweep(frame.tried, sweep, variants) && frame.trials.size() == tiles.size();
  const double best = is_ready ? psnr_of(std::ranges::max(frame.trials, {}, psnr_of)) : 0;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const Tile& tile = tiles[i];
    note_control(fmt::format("tile {}", i + 1), tile.picture);
    std::string figures;
    bool is_best = false;
    if (is_ready) {
      const VariantResult& trial = frame.trials[i];
      draw_trial(textures, trial, frame.after.alpha,
                 canvas.tile_viewport.placement(frame.tried->crop, tile.picture), tile);
      if (trial.remark != frame.trials.front().remark) draw_note(trial.remark, tile);
      if (trial.image) figures = time_text(trial.milliseconds);
      if (trial.comparison) figures = fmt::format("{}   {}", psnr_text(psnr_of(trial)), figures);
      is_best = trial.comparison && psnr_of(trial) == best;
    } else {
      fill(tile.picture, colour::kField);
    }
    const bool is_in_use = std::ranges::all_of(sweep.axes, [&](const SweepAxis& axis) {
      return !stage.chooses(stage.param(axis.key)) &&
             stage.value(axis.key) == variants[i].value(axis.key);
    });
    draw_caption(tile, title_of(sweep, variants[i]), figures,
                 is_best ? colour::kGood : colour::kMuted,
                 is_in_use ? colour::kAccentSoft : colour::kCard);
    if (is_in_use || (is_hovered && is_under_pointer(tile.whole))) {
      for (const double out : {1, 2})
        outline(inset(tile.whole, -out, -out), is_in_use ? colour::kAccent : colour::kMuted, 0);
    }
  }
}

}  // namespace filterscope
