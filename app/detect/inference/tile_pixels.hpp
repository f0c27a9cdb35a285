// The pixels that a tile of a search shows.
#pragma once

#include "detect/inference/search_plan.hpp"

namespace filterscope::inference {

// The part of the picture that an upright tile covers, at the picture's own scale.
ConstImageView part_under(const Tile& tile, ConstImageView picture);

// Fills `out` with a tile at any angle, by bilinear interpolation; what lies outside the picture is
// black. Both are on the host, and `out` has the tile's size.
void render_tile(ConstImageView picture, const Tile& tile, ImageView out);

}  // namespace filterscope::inference
