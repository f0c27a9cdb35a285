// Inside non-local means: one pixel's weights, over the result or over the map of matches.
#include <fmt/core.h>

#include "filters/stages/nlm_settings.hpp"
#include "kernels/ladder.hpp"
#include "kernels/match_scale.hpp"
#include "ui/panels/canvas/overlays.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

constexpr ImU32 kPatchInk = colour::kGood;
constexpr ImU32 kSearchInk = colour::kAccent;

ImU32 ink_of(Rgba pixel) {
  return IM_COL32(pixel.r, pixel.g, pixel.b, pixel.a);
}

// A grid of square cells, centred on the pixel under the pointer.
struct CellGrid {
  Point centre;
  double side;

  Rect at(int dx, int dy, int radius = 0) const {
    const double width = (2 * radius + 1) * side;
    return {centre.x + dx * side - width / 2, centre.y + dy * side - width / 2, width, width};
  }

  void paint(int radius, const auto& colour_at) const {
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) fill(at(dx, dy), ink_of(colour_at(dx, dy)));
    }
  }

  void frame(int radius, ImU32 ink) const {
    for (int out = 0; out < px(2); ++out) outline(inset(at(0, 0, radius), -out, -out), ink, 0);
  }
};

void draw_scale(const Rect& line, std::string_view low, std::string_view high) {
  constexpr int kSteps = 64;
  draw_text(low, line, colour::kMuted);
  draw_text(high, line, colour::kMuted, Align::right);
  const double left = line.x + text_width(low) + px(8);
  const double each = (line.right() - text_width(high) - px(8) - left) / kSteps;
  for (int i = 0; i < kSteps; ++i) {
    fill({left + i * each, line.centre().y - px(4), each, px(8)},
         ink_of(match_colour(i / (kSteps - 1.0F))));
  }
}

void draw_weights(const Framebuffer& input, PixelPosition at, const NlmParams& params,
                  const Rect& area, double clearance) {
  const int reach = params.search + params.patch;
  const Crop crop =
      Crop{at.x - reach, at.y - reach, {2 * reach + 1, 2 * reach + 1}}.within(input.size());
  const Image pixels = input.download(crop);
  const PixelPosition own{at.x - crop.x, at.y - crop.y};
  const NlmWeights weights = nlm_weights(pixels.view(), own.x, own.y, params);

  const double side = px(210);
  const double gap = px(10);
  const double line = px(22);
  const Rect plate = beside_pointer(2 * side + 3 * gap, side + 3 * line + gap, area, clearance);
  const Rect left{plate.x + gap, plate.y + line + px(4), side, side};
  const Rect right{left.right() + gap, left.y, side, side};
  const auto under = [&](const Rect& square) {
    return Rect{square.x, square.bottom() + px(2), side, line};
  };
  fill(plate, colour::kCard, px(8));

  const CellGrid around{left.centre(), side / (2 * reach + 1)};
  around.paint(reach, [&](int dx, int dy) {
    return pixels.view()(mirror(own.x + dx, crop.size.width), mirror(own.y + dy, crop.size.height));
  });
  around.frame(params.search, kSearchInk);
  around.frame(params.patch, kPatchInk);
  draw_text(fmt::format("Input at {}, {}", at.x, at.y), {left.x, plate.y + px(2), side, line},
            colour::kText);
  draw_text("patch", under(left), kPatchInk);
  draw_text("search window", under(left), kSearchInk, Align::right);

  const CellGrid heat{right.centre(), around.side};
  heat.paint(params.search, [&](int dx, int dy) { return match_colour(weights.at(dx, dy)); });
  heat.frame(params.search, kSearchInk);
  draw_text("Each neighbour's weight", {right.x, plate.y + px(2), side, line}, colour::kText);
  draw_scale(under(right), "0", "1");
  draw_text(fmt::format("The weights add up to {:.1f} of {} pixels in this frame.", weights.sum,
                        weights.weights.size()),
            {plate.x, plate.bottom() - line - px(4), plate.width, line}, colour::kMuted,
            Align::centre);
}

// Returns the map of matches if there is one, and otherwise the stage's result.
std::shared_ptr<const Image> backdrop_of(const EngineSnapshot& snapshot, const CanvasState& canvas,
                                         const Rect& area) {
  const ProcessedFrame& frame = *snapshot.latest;
  const bool has_map = canvas.mode == CanvasMode::matches && frame.tried &&
                       frame.tried->baseline == VariantRequest::Baseline::none &&
                       !frame.trials.empty();
  if (!has_map) return frame.shown.image;
  const VariantResult& map = frame.trials.front();
  if (!map.image) {
    draw_banner(map.problem, area);
    return frame.shown.image;
  }
  const Rect legend{area.centre().x - px(200), area.bottom() - px(40), px(400), px(28)};
  fill(legend, colour::kCard, px(14));
  draw_scale(inset(legend, px(14)), "matches only itself", "matches all");
  return map.image;
}

}  // namespace

void draw_inspector(const EngineSnapshot& snapshot, CanvasState& canvas, TextureCache& textures,
                    const Rect& area) {
  const UseFont font(Font::small);
  const Size size = snapshot.latest->before.image->size();
  const Point pointer{ImGui::GetMousePos().x, ImGui::GetMousePos().y};
  canvas.transform.arrange(area, size);
  capture_pointer(area);
  zoom_and_pan(canvas.transform, pointer);
  const bool is_hovered = ImGui::IsItemHovered();
  const Rect place = canvas.transform.placement();
  textures.renderer().draw(textures.picture_of(backdrop_of(snapshot, canvas, area)),
                           snapshot.latest->after.alpha, place, area);

  const StageRun* const run = snapshot.watched_run(canvas.subject);
  const std::optional<PixelPosition> at = pixel_under(canvas.transform, pointer, size);
  if (run == nullptr || !at || !is_hovered) return;
  const NlmParams params = nlm_settings(*run->config, run->report.chosen);
  const double zoom = canvas.transform.zoom();
  const CellGrid on_picture{{place.x + (at->x + 0.5) * zoom, place.y + (at->y + 0.5) * zoom}, zoom};
  on_picture.frame(params.search, kSearchInk);
  on_picture.frame(params.patch, kPatchInk);
  draw_weights(textures.picture_of(run->in).framebuffer(), *at, params, area, params.search * zoom);
}

}  // namespace filterscope
