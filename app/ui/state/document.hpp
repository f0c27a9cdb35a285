#pragma once

#include <algorithm>
#include <optional>

#include "ui/state/undo_history.hpp"

namespace filterscope {

// The stages that the user is editing.
struct Document {
  Pipeline pipeline;
  UndoHistory history;
  std::optional<Pipeline> pinned;  // A, which takes the input's place in a comparison.

  // Null if it is not in the pipeline.
  StageConfig* stage(std::optional<StageConfig::Id> id) {
    const auto found = std::ranges::find(pipeline, id, &StageConfig::id);
    return found != pipeline.end() ? &*found : nullptr;
  }
};

}  // namespace filterscope
