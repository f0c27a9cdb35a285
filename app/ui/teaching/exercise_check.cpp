// The check of an exercise: the student's picture, the right one, and where they differ.
#include <fmt/core.h>

#include "core/text.hpp"
#include "ui/panels/canvas/tiles.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

// As large as fits, in the middle.
Rect fitted(Size picture, const Rect& room) {
  const double zoom = std::min(room.width / picture.width, room.height / picture.height);
  const double width = std::round(zoom * picture.width), height = std::round(zoom * picture.height);
  return {std::round(room.centre().x - width / 2), std::round(room.centre().y - height / 2), width,
          height};
}

void draw_verdict(const ExerciseResult& result, const Tile& tile) {
  const bool is_right = result.wrong_pixels == 0;
  const auto levels = [](Rgba c) { return fmt::format("{}, {}, {}", c.r, c.g, c.b); };
  const Size size = result.answer->size();
  const char* const verdict = is_right ? "Right" : "Not yet";
  note_control(verdict, tile.caption);
  draw_caption(tile, verdict,
               is_right ? "each pixel is within a level"
                        : fmt::format("{} of {} pixels differ", result.wrong_pixels,
                                      size.width * size.height),
               is_right ? colour::kGood : colour::kError);
  if (is_right) return;
  const auto& [x, y, answer, solution] = result.worst;
  draw_note(fmt::format("Red is wrong. At ({}, {}) yours is {}, and should be {}.", x, y,
                        levels(answer), levels(solution)),
            tile);
}

}  // namespace

void draw_exercise_check(const EngineSnapshot& snapshot, const CanvasState& canvas,
                         const RenderContext& render_context, const Rect& area) {
  KernelTools& tools = render_context.kernel_tools;
  TextureCache& textures = render_context.textures;
  if (!tools.check) {
    tools.check.emplace(
        [&backend = *render_context.backend.backend](const std::stop_token& stop) {
          return [&backend, stop](const KernelRequest& request) {
            return check_exercise(request.stage, *request.sample.picture, backend, stop);
          };
        },
        tools.wake);
  }
  // Each saving, and each new value, is checked on the frame that is shown then.
  const StageRun* const run = snapshot.watched_run(canvas.subject);
  if (run != nullptr && (!tools.check->asked() || tools.check->asked()->stage != *run->config)) {
    const Framebuffer& input = textures.picture_of(run->in).framebuffer();
    tools.check->submit({*run->config, {std::make_shared<Image>(input.download())}});
  }

  const auto done = tools.check->latest();
  if (!done || tools.check->is_busy()) return draw_banner("Checking", area);
  const ExerciseResult& result = done->result;
  if (!result.problem.empty()) {
    const std::filesystem::path file = to_text(done->request.stage.value("file"));
    return draw_banner(replaced(result.problem, file.native(), file.filename().native()), area);
  }
  const std::vector<Tile> tiles = lay_out_tiles(area, 3);
  for (std::size_t i = 0;
       const auto& image : {result.answer, result.solution, result.differences}) {
    const Rect& room = tiles[i++].picture;
    textures.renderer().draw(textures.picture_of(image), Alpha::opaque, fitted(image->size(), room),
                             room);
  }
  draw_caption(tiles[0], "Your picture", "");
  draw_caption(tiles[1], "The exercise's picture", "");
  draw_verdict(result, tiles[2]);
}

}  // namespace filterscope
