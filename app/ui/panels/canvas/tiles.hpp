// Grids of tiles that all show one part of the picture.
#pragma once

#include <vector>

#include "engine/processing/preview_options.hpp"
#include "ui/panels/canvas/overlays.hpp"
#include "ui/render/tile_viewport.hpp"

namespace filterscope {

struct Tile {
  Rect whole;
  Rect picture;
  Rect caption;  // Under the picture.
};

// In reading order. With no number of columns, it takes that which gives the squarest tiles.
std::vector<Tile> lay_out_tiles(const Rect& area, std::size_t count, std::size_t columns = 0);

// Lets the pointer pan and zoom the viewport. Returns the tile that was clicked without a drag.
std::optional<std::size_t> pan_and_zoom_tiles(TileViewport& tile_viewport,
                                              std::span<const Tile> tiles, Size picture,
                                              const Rect& area);

// The trial's picture, or why there is none.
void draw_trial(TextureCache& textures, const VariantResult& trial, Alpha alpha,
                const Rect& placement, const Tile& tile);

// A sentence over the top of the picture.
void draw_note(std::string_view text, const Tile& tile);

void draw_caption(const Tile& tile, std::string_view title, std::string_view figures,
                  ImU32 ink = colour::kMuted, ImU32 plate = colour::kCard);

}  // namespace filterscope
