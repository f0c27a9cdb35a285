#include "ui/panels/canvas/tiles.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {

std::vector<Tile> lay_out_tiles(const Rect& area, std::size_t count, std::size_t columns) {
  const double gap = px(6);
  const auto cell_for = [&](std::size_t across) {
    return Point{std::floor((area.width - gap) / across) - gap,
                 std::floor((area.height - gap) / ceil_div(count, across)) - gap};
  };
  const auto merit = [&](std::size_t across) {
    return std::min(cell_for(across).x, 1.2 * cell_for(across).y);
  };
  if (columns == 0) {
    columns = 1;
    for (std::size_t across = 2; across <= count; ++across) {
      if (merit(across) > merit(columns)) columns = across;
    }
  }
  const double line = px(24);
  const double width = std::max(cell_for(columns).x, 1.0);
  const double height = std::max(cell_for(columns).y, line + 1);
  std::vector<Tile> tiles;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = i / columns;
    const double x = area.x + gap + (i % columns) * (width + gap);
    const double y = area.y + gap + row * (height + gap);
    tiles.push_back(
        {{x, y, width, height}, {x, y, width, height - line}, {x, y + height - line, width, line}});
  }
  return tiles;
}

std::optional<std::size_t> pan_and_zoom_tiles(TileViewport& tile_viewport,
                                              std::span<const Tile> tiles, Size picture,
                                              const Rect& area) {
  const ImGuiIO& io = ImGui::GetIO();
  capture_pointer(area);
  if (ImGui::IsItemHovered())
    tile_viewport.zoom_by_steps(static_cast<int>(std::lround(io.MouseWheel)));
  tile_viewport.arrange(tiles.front().picture, picture);
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated())
    tile_viewport.pan({io.MouseDelta.x, io.MouseDelta.y});

  const bool is_click = was_clicked_without_drag();
  const auto under =
      std::ranges::find_if(tiles, [](const Tile& tile) { return is_under_pointer(tile.whole); });
  return is_click && under != tiles.end() ? std::optional<std::size_t>(under - tiles.begin())
                                          : std::nullopt;
}

void draw_trial(TextureCache& textures, const VariantResult& trial, Alpha alpha,
                const Rect& placement, const Tile& tile) {
  if (trial.image)
    return textures.renderer().draw(textures.picture_of(trial.image), alpha, placement,
                                    tile.picture);
  fill(tile.picture, colour::kField);
  move_to(tile.picture.x + px(10), tile.picture.y + px(10));
  paragraph(trial.problem, colour::kWarning, std::max<float>(tile.picture.width - px(20), 1));
}

void draw_note(std::string_view text, const Tile& tile) {
  const UseFont font(Font::small);
  const Rect& room = tile.picture;
  const float wrap = std::max<float>(room.width - px(16), 1);
  const float height =
      ImGui::CalcTextSize(text.data(), text.data() + text.size(), false, wrap).y + px(12);
  if (height > room.height) return;
  fill({room.x, room.y, room.width, height}, colour::kVeil);
  move_to(room.x + px(8), room.y + px(6));
  paragraph(text, colour::kText, wrap);
}

void draw_caption(const Tile& tile, std::string_view title, std::string_view figures, ImU32 ink,
                  ImU32 plate) {
  const UseFont font(Font::small);
  fill(tile.caption, plate);
  Rect line = inset(tile.caption, px(8));
  draw_text(title, line, colour::kText);
  const double taken = text_width(title) + px(8);
  line.x += taken;
  line.width -= taken;
  if (line.width > px(24)) draw_text(figures, line, ink, Align::right);
}

}  // namespace filterscope
