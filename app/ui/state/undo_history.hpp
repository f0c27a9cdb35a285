#pragma once

#include <deque>

#include "engine/box_edits.hpp"
#include "filters/runtime/pipeline.hpp"

namespace filterscope {

// One history for the stages and for the edits of the boxes.
class UndoHistory {
 public:
  // Call it between gestures, so that a whole drag is one step. A change forgets what was undone.
  void note(const Pipeline& stages, const BoxEdits& edits);
  // For another source, or other ids: every step gets these edits, and keeps its stages.
  void restart_edits(const BoxEdits& edits);

  bool can_undo() const { return place_ > 0; }
  bool can_redo() const { return place_ + 1 < steps_.size(); }
  void undo(Pipeline& stages, BoxEdits& edits);
  void redo(Pipeline& stages, BoxEdits& edits);

 private:
  struct Step {
    Pipeline stages;
    BoxEdits edits;
  };

  std::deque<Step> steps_;
  std::size_t place_ = 0;
};

}  // namespace filterscope
