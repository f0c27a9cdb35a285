#pragma once

#include "backend/backend.hpp"
#include "core/frame.hpp"
#include "kernels/resample.hpp"

namespace filterscope {

// Moves a frame's boxes and mask to where they are once a stage has zoomed to `viewport`.
void reframe(Frame& frame, Viewport viewport, Backend& backend, Queue& queue);

}  // namespace filterscope
