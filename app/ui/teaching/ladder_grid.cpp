// The optimisation ladder: each rung with its time, over its difference from the first.
#include <fmt/core.h>

#include <algorithm>

#include "ui/panels/canvas/tiles.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/number_format.hpp"

namespace filterscope {

void draw_ladder(const WindowSettings& settings, const EngineSnapshot& snapshot,
                 CanvasState& canvas, TextureCache& textures, const Rect& area) {
  const ProcessedFrame& frame = *snapshot.latest;
  const std::size_t rungs = canvas.variants.size();
  if (rungs == 0) return;
  const std::vector<Tile> tiles = lay_out_tiles(area, 2 * rungs, rungs);
  pan_and_zoom_tiles(canvas.tile_viewport, tiles, frame.before.image->size(), area);
  if (!frame.tried || frame.tried->baseline != VariantRequest::Baseline::first_variant ||
      frame.trials.size() != rungs) {
    return draw_banner("Running each rung. On a CPU the first two take many seconds.", area);
  }

  const auto first = std::ranges::find_if(
      frame.trials, [](const VariantResult& trial) { return trial.image != nullptr; });
  for (std::size_t i = 0; i < rungs; ++i) {
    const VariantResult& trial = frame.trials[i];
    const StageType& type = frame.tried->variants[i].type();
    const Tile& upper = tiles[i];
    const Tile& lower = tiles[rungs + i];
    const auto place = [&](const Tile& tile) {
      return canvas.tile_viewport.placement(frame.tried->crop, tile.picture);
    };
    draw_trial(textures, trial, frame.after.alpha, place(upper), upper);
    draw_note(type.summary, lower);
    if (!trial.image) {
      draw_caption(upper, type.label, "");
      continue;
    }
    const double gain = first->milliseconds / trial.milliseconds;
    draw_caption(
        upper, type.label,
        fmt::format("{}   {:.{}f}×", time_text(trial.milliseconds), gain, gain < 10 ? 1 : 0));
    const ImageTexture& baseline = textures.picture_of(first->image);
    textures.renderer().draw_difference(textures.picture_of(trial.image), baseline, settings.gain,
                                        place(lower), lower.picture);
    draw_caption(lower, "",
                 &trial == &*first ? "the others are compared with this"
                                   : difference_text(*trial.comparison));
  }
}

}  // namespace filterscope
