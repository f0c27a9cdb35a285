// Entering and leaving the canvas's modes and tools, and what each needs from the engine.
#pragma once

#include "ui/state/document.hpp"
#include "ui/state/engine_snapshot.hpp"
#include "ui/state/view_state.hpp"
#include "ui/widgets/toasts.hpp"

namespace filterscope {

void start_sweep(CanvasState& canvas, StageConfig& stage, const std::string& key);
// Sweeps the value that was changed last, or else the first that there is.
void toggle_sweep(Document& document, CanvasState& canvas, Toasts& toasts);
// Enters a mode that explains NLM or blur, and adds such a stage if there is none.
void enter_teaching_mode(Document& document, CanvasState& canvas, CanvasMode mode);
// Enters or leaves a mode that is about a user's kernel.
void toggle_kernel_mode(CanvasState& canvas, StageConfig& stage, CanvasMode mode);
void toggle_comparing(ViewState& view);
void pin_stages(Document& document, ViewState& view);
void toggle_box_drawing(ViewState& view);
// Takes one step back towards the plain picture.
void leave_mode(ViewState& view);

// Leaves a mode whose stage or key has gone. Call it after any change to the pipeline.
void validate_canvas_mode(Document& document, CanvasState& canvas);
PreviewOptions preview_options_for(Document& document, ViewState& view,
                                   const EngineSnapshot& snapshot);
// The stages up to the one that the user has chosen to look at.
Pipeline shown_stages(const Document& document, const CanvasState& canvas);

}  // namespace filterscope
