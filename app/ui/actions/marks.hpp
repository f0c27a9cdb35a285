// The in and out marks of the seek bar, which are the input's part.
#pragma once

#include "engine/engine.hpp"
#include "ui/state/engine_snapshot.hpp"
#include "ui/state/view_state.hpp"

namespace filterscope {

// The first and the last frame of the part. Each is empty if it has no mark.
struct MarkedFrames {
  std::optional<std::int64_t> in, out;
};

MarkedFrames marked_frames(const EngineSnapshot& snapshot, const ViewState& view);

// Each marks the frame that is shown, or removes the mark if it is there already. The other mark
// goes if it is then on the wrong side.
void toggle_in_mark(Engine& engine, const EngineSnapshot& snapshot, ViewState& view);
void toggle_out_mark(Engine& engine, const EngineSnapshot& snapshot, ViewState& view);

}  // namespace filterscope
