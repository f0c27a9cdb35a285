#pragma once

#include "ui/actions/source_settings_editor.hpp"
#include "ui/state/view_state.hpp"

namespace filterscope {

// Scans the clip, moves among its tracks and its doubtful moments, and edits them.
class TrackEditor {
 public:
  TrackEditor(Engine& engine, SourceSettingsEditor& input, const EngineSnapshot& snapshot,
              ReviewState& state)
      : engine_(engine), input_(input), snapshot_(snapshot), state_(state) {}

  ReviewState& state() { return state_; }
  // Null if there is none.
  const Track* chosen() const;

  // With no detector, it looks for faces.
  void toggle_scan();
  void choose(const Track& track);
  // Chooses it, and pauses on its best detection.
  void go_to(const Track& track);
  // Pauses on the next or the previous frame that is doubtful. Returns false if there is none.
  bool step_to_doubt(bool forward);

  // Spares a track that is hidden, and hides any other.
  void toggle_spared(const Track& track);
  // These need a chosen track.
  void remove_chosen();
  void split_chosen();  // The frame that is shown starts the second part.
  void join_chosen_with(const Track& other);

 private:
  void pause_on(std::int64_t frame);

  Engine& engine_;
  SourceSettingsEditor& input_;
  const EngineSnapshot& snapshot_;
  ReviewState& state_;
};

}  // namespace filterscope
