#include "engine/board.hpp"

#include <algorithm>

namespace filterscope {

void BoardState::seek(std::int64_t index) {
  position = std::max<std::int64_t>(index, 0);
  seek_to = position;
}

EngineStatus BoardState::report() const {
  EngineStatus report = status;
  const bool awaits_frame =
      frames_left != 0 && (seek_to || steps > 0) && status.interruption.empty();
  report.busy = awaits_frame || has_frame_in_flight() || stale || recomputing;
  report.finished = (at_end || frames_left == 0) && !report.busy;
  report.fps = rate.per_second(Clock::now());
  if (report.source) report.source->seekable = can_seek();
  if (recording) report.recording = recording->progress();
  return report;
}

void Board::wake() const {
  if (wake_) wake_();
}

void Board::tell(Notice::Level level, std::string text) {
  constexpr std::size_t kMostNotices = 64;
  {
    const Access state = lock();
    if (state->notices.size() == kMostNotices) state->notices.erase(state->notices.begin());
    state->notices.push_back({level, std::move(text)});
  }
  wake();
}

}  // namespace filterscope
