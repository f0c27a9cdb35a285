#pragma once

#include <deque>

#include "filters/runtime/pipeline.hpp"

namespace filterscope {

class UndoHistory {
 public:
  // Call it between gestures, so that a whole drag is one step. A change forgets what was undone.
  void note(const Pipeline& now);

  bool can_undo() const { return place_ > 0; }
  bool can_redo() const { return place_ + 1 < steps_.size(); }
  void undo(Pipeline& now);
  void redo(Pipeline& now);

 private:
  std::deque<Pipeline> steps_;
  std::size_t place_ = 0;
};

}  // namespace filterscope
