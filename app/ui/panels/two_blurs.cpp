// One blur, two APIs: GLSL's, the back end's, and their difference.
#include <fmt/core.h>

#include "ui/figures.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/tiles.hpp"

namespace filterscope {

void draw_two_blurs(Workspace& w, const Machinery& machinery, const Rect& area) {
  const StageRun* const run = w.watched_run();
  if (run == nullptr) return;
  Backend& backend = *machinery.backend.backend;
  BlurDuel& duel = machinery.duel ? *machinery.duel : machinery.duel.emplace(backend);
  duel.update(*run, machinery.easel, machinery.presenter);
  if (!duel.problem().empty()) return draw_banner(duel.problem(), area);

  const std::vector<Tile> tiles = lay_out_tiles(area, 3, 3);
  const Size size = run->out->size();
  steer(w.peephole, tiles, size, area);
  const auto place = [&](const Tile& tile) {
    return w.peephole.placement({0, 0, size}, tile.picture);
  };
  const Painter& painter = machinery.easel.painter();
  const Picture& ours = machinery.easel.picture_of(run->out);
  const Alpha alpha = w.latest->before.alpha;
  const bool is_cuda = backend.kind() == BackendKind::cuda;

  painter.draw(duel.picture(), alpha, place(tiles[0]), tiles[0].picture);
  draw_caption(tiles[0], fmt::format("GLSL, {} draws", 2 * run->config->whole("passes")),
               time_text(duel.milliseconds()));
  painter.draw(ours, alpha, place(tiles[1]), tiles[1].picture);
  draw_caption(tiles[1], is_cuda ? "CUDA" : "CPU", time_text(w.milliseconds[run->id]));
  painter.draw_difference(duel.picture(), ours, w.settings.gain, place(tiles[2]), tiles[2].picture);
  draw_caption(tiles[2], "Difference", difference_text(duel.comparison()));
  draw_note(machinery.presenter.path() == PresentPath::interop
                ? "CUDA maps the framebuffer that OpenGL drew, and compares it."
                : "OpenGL's framebuffer is read back through the host, and compared.",
            tiles[2]);
}

}  // namespace filterscope
