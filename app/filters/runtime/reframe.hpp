#pragma once

#include "filters/runtime/pipeline.hpp"

namespace filterscope {

// Moves a frame's boxes and mask to where they are once a stage has zoomed to `viewport`.
void reframe(Frame& frame, const StageConfig& stage, Viewport viewport, Backend& backend,
             Queue& queue);

}  // namespace filterscope
