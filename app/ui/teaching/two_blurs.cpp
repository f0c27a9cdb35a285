// One blur, two APIs: GLSL's, the back end's, and their difference.
#include <fmt/core.h>

#include "ui/panels/canvas/tiles.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/number_format.hpp"

namespace filterscope {

void draw_two_blurs(const WindowSettings& settings, const EngineSnapshot& snapshot,
                    CanvasState& canvas, const RenderContext& render_context, const Rect& area) {
  const StageRun* const run = snapshot.watched_run(canvas.subject);
  if (run == nullptr) return;
  Backend& backend = *render_context.backend.backend;
  BlurComparison& blur_comparison = render_context.blur_comparison
                                        ? *render_context.blur_comparison
                                        : render_context.blur_comparison.emplace(backend);
  blur_comparison.update(*run, render_context.textures, render_context.presenter);
  if (!blur_comparison.problem().empty()) return draw_banner(blur_comparison.problem(), area);

  const std::vector<Tile> tiles = lay_out_tiles(area, 3, 3);
  const Size size = run->out->size();
  pan_and_zoom_tiles(canvas.tile_viewport, tiles, size, area);
  const auto place = [&](const Tile& tile) {
    return canvas.tile_viewport.placement({0, 0, size}, tile.picture);
  };
  const ImageRenderer& renderer = render_context.textures.renderer();
  const ImageTexture& ours = render_context.textures.picture_of(run->out);
  const Alpha alpha = snapshot.latest->after.alpha;
  const bool is_cuda = backend.kind() == BackendKind::cuda;

  renderer.draw(blur_comparison.picture(), alpha, place(tiles[0]), tiles[0].picture);
  draw_caption(tiles[0], fmt::format("GLSL, {} draws", 2 * run->config->whole("passes")),
               time_text(blur_comparison.milliseconds()));
  renderer.draw(ours, alpha, place(tiles[1]), tiles[1].picture);
  draw_caption(tiles[1], is_cuda ? "CUDA" : "CPU", time_text(snapshot.milliseconds.at(run->id)));
  renderer.draw_difference(blur_comparison.picture(), ours, settings.gain, place(tiles[2]),
                           tiles[2].picture);
  draw_caption(tiles[2], "Difference", difference_text(blur_comparison.comparison()));
  draw_note(render_context.presenter.path() == PresentPath::interop
                ? "CUDA maps the framebuffer that OpenGL drew, and compares it."
                : "OpenGL's framebuffer is read back through the host, and compared.",
            tiles[2]);
}

}  // namespace filterscope
