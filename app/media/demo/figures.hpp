// The things that move. Each fills its canvas, and faces right.
#pragma once

#include "media/demo/canvas.hpp"

namespace filterscope::demo {

Canvas paint_car(Colour body);
Canvas paint_bus();
Canvas paint_truck();
Canvas paint_sailboat(float height, Colour jib);
Canvas paint_balloon(float radius, Colour first, Colour second);
// `lift` runs from -1, wings down, to 1.
Canvas paint_bird(float lift);

}  // namespace filterscope::demo
