#include "engine/playback/player_state.hpp"

#include <algorithm>
#include <utility>

#include "engine/processing/detector_thread.hpp"
#include "filterscope/error.hpp"

namespace filterscope {

void PlayerState::seek(std::int64_t index) {
  position = std::max<std::int64_t>(index, 0);
  seek_to = position;
}

EngineStatus PlayerState::report() const {
  EngineStatus report = status;
  const bool awaits_frame =
      frames_left != 0 && (seek_to || steps > 0) && status.interruption.empty();
  report.busy =
      awaits_frame || has_frame_in_flight() || stale || recomputing || to_measure || measuring;
  report.finished = (at_end || frames_left == 0) && !report.busy;
  report.fps = rate.per_second(Clock::now());
  if (report.source) report.source->seekable = can_seek();
  if (recording) report.recording = recording->progress();
  return report;
}

void SharedPlayerState::wake() const {
  if (wake_) wake_();
}

void SharedPlayerState::notify(Notice::Level level, std::string text) {
  constexpr std::size_t kMostNotices = 64;
  {
    const Access state = lock();
    if (state->notices.size() == kMostNotices) state->notices.erase(state->notices.begin());
    state->notices.push_back({level, std::move(text)});
  }
  wake();
}

bool SharedPlayerState::attempt(const std::function<void()>& step, std::string& last_failure) {
  try {
    step();
    last_failure.clear();
    return true;
  } catch (const DetectorThread::Cancelled&) {
    return false;
  } catch (const DeviceLost& error) {
    const Access state = lock();
    if (state->status.device_lost.empty()) state->status.device_lost = error.what();
    state->status.playing = false;
  } catch (const std::exception& error) {
    if (std::exchange(last_failure, error.what()) != error.what()) {
      notify(Notice::Level::error, last_failure);
    }
  }
  return false;
}

}  // namespace filterscope
