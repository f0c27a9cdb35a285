#include "ui/actions/track_editor.hpp"

#include <algorithm>

namespace filterscope {

const Track* TrackEditor::chosen() const {
  return snapshot_.tracks() != nullptr && state_.chosen ? snapshot_.tracks()->find(*state_.chosen)
                                                        : nullptr;
}

void TrackEditor::toggle_scan() {
  if (!snapshot_.status.scan.is_possible) return;
  if (input_.current().detection.detector.empty()) input_.choose_detector("faces");
  engine_.set_scanning(!snapshot_.status.scan.is_running);
}

void TrackEditor::choose(const Track& track) {
  state_.chosen = track.anchor();
  state_.scrolls_to_chosen = true;
}

void TrackEditor::go_to(const Track& track) {
  state_.chosen = track.anchor();
  pause_on(track.best.frame);
}

bool TrackEditor::step_to_doubt(bool forward) {
  if (snapshot_.tracks() == nullptr) return false;
  const std::span<const DoubtfulMoment> moments = snapshot_.tracks()->doubtful_moments();
  // The key may repeat before the last seek has ended.
  const bool is_seeking = state_.moment && snapshot_.status.busy && !snapshot_.status.playing;
  std::int64_t frame = is_seeking ? state_.moment->frame : snapshot_.frame();
  if (forward && frame == 0 && !state_.moment) frame = -1;
  const auto next = forward ? std::ranges::upper_bound(moments, frame, {}, &DoubtfulMoment::frame)
                            : std::ranges::lower_bound(moments, frame, {}, &DoubtfulMoment::frame);
  if (next == (forward ? moments.end() : moments.begin())) return false;
  const DoubtfulMoment& moment = forward ? *next : *std::prev(next);
  state_ = {moment.track, moment, true};
  pause_on(moment.frame);
  return true;
}

void TrackEditor::toggle_spared(const Track& track) {
  const bool is_hidden = track.state == Track::State::hidden;
  input_.edit_track({is_hidden ? TrackEdit::Kind::spare : TrackEdit::Kind::hide, track.anchor()});
}

void TrackEditor::remove_chosen() {
  input_.edit_track({TrackEdit::Kind::remove, chosen()->anchor()});
}

void TrackEditor::split_chosen() {
  input_.edit_track(
      {TrackEdit::Kind::split, chosen()->anchor(), {static_cast<std::int32_t>(snapshot_.frame())}});
}

void TrackEditor::join_chosen_with(const Track& other) {
  input_.edit_track({TrackEdit::Kind::join, chosen()->anchor(), other.anchor()});
}

void TrackEditor::pause_on(std::int64_t frame) {
  engine_.set_playing(false);
  engine_.seek(frame);
}

}  // namespace filterscope
