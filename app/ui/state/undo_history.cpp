#include "ui/state/undo_history.hpp"

#include <algorithm>
#include <utility>

namespace filterscope {
namespace {

// Saving a stage's file is not an undo step, since undo could not restore the file.
bool has_same_values(const StageConfig& a, const StageConfig& b) {
  return a.id() == b.id() && a.enabled == b.enabled && a.given() == b.given();
}

}  // namespace

void UndoHistory::note(const Pipeline& stages, const BoxEdits& edits) {
  constexpr std::size_t kMostSteps = 200;
  if (!steps_.empty()) {
    const Step& step = steps_[place_];
    if (std::ranges::equal(step.stages, stages, has_same_values) && step.edits == edits) return;
    steps_.resize(place_ + 1);
  }
  if (steps_.size() == kMostSteps) steps_.pop_front();
  steps_.push_back({stages, edits});
  place_ = steps_.size() - 1;
}

void UndoHistory::restart_edits(const BoxEdits& edits) {
  const std::deque<Step> old = std::exchange(steps_, {});
  const std::size_t old_place = std::exchange(place_, 0);
  for (std::size_t i = 0; i < old.size() && i <= old_place; ++i) note(old[i].stages, edits);
}

void UndoHistory::undo(Pipeline& stages, BoxEdits& edits) {
  note(stages, edits);
  if (!can_undo()) return;
  stages = steps_[--place_].stages;
  edits = steps_[place_].edits;
}

void UndoHistory::redo(Pipeline& stages, BoxEdits& edits) {
  note(stages, edits);
  if (!can_redo()) return;
  stages = steps_[++place_].stages;
  edits = steps_[place_].edits;
}

}  // namespace filterscope
