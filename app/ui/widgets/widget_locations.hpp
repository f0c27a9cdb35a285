// Where each control is, by its label, so that a test or a script can click it. If the variable
// FILTERSCOPE_CONTROLS names a file, that is kept up to date with a line for each control:
//   LEFT TOP WIDTH HEIGHT LABEL
#pragma once

#include <string_view>

#include "ui/render/view_transform.hpp"

namespace filterscope {

// Call it as the control is drawn.
void note_control(std::string_view label, const Rect& rect);

// Call it once the window's frame is drawn. Throws Error.
void publish_controls();

}  // namespace filterscope
