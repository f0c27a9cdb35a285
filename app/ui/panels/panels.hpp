// The parts of the window. Each is a function of the state that it shows and edits.
#pragma once

#include "ui/presenter.hpp"
#include "ui/workspace.hpp"

namespace filterscope {

struct Machinery {
  const BackendChoice& backend;
  const Presenter& presenter;
};

// Lays out and draws them all, and returns the area that is left for the picture.
Rect draw_panels(Workspace& workspace, const Machinery& machinery);

void draw_toolbar(Workspace& workspace, const Rect& area);
void draw_transport(Workspace& workspace, const Rect& area);
void draw_status_bar(const Workspace& workspace, const Machinery& machinery, const Rect& area);
// Takes the pointer's zooming, panning and wiping, and draws what lies over the picture.
void draw_canvas(Workspace& workspace, const Rect& area);
void draw_key_list(bool& is_wanted);

// These draw into the current window.
void draw_stage_cards(Workspace& workspace);
void draw_box_settings(Workspace& workspace);
// The canvas is the last item.
void edit_own_boxes(Workspace& workspace);

}  // namespace filterscope
