// The pixels that a tile of a search shows.
#pragma once

#include "backend/backend.hpp"
#include "detect/inference/faces/search_plan.hpp"
#include "kernels/tensor.hpp"

namespace filterscope::inference {

// What to scale to the tile's size: a part of the picture, or for a rotated tile a part of `spare`,
// whose writing is enqueued. `spare` has the size of the network's input.
ConstImageView pixels_of(const Tile& tile, ConstImageView picture, ImageView spare, Queue& queue);

// How those pixels become YuNet's input.
TensorParams tensor_for(const Tile& tile, Size input);

}  // namespace filterscope::inference
