#include "engine/playback/playback_thread.hpp"

#include "engine/processing/detector_thread.hpp"
#include "filterscope/error.hpp"

namespace filterscope {
namespace {

// A frame that has only begun to be filtered does not count, or each would be drawn twice.
bool needs_redraw(const PlaybackSnapshot& before, const PlaybackSnapshot& now) {
  const auto shown = [](const PlaybackSnapshot& of) {
    return std::tie(of.latest, of.metrics, of.status.playing, of.status.finished, of.status.opening,
                    of.status.interruption, of.status.device_lost, of.status.scan.is_running,
                    of.status.scan.frames);
  };
  return shown(before) != shown(now) || (before.status.busy && !now.status.busy);
}

}  // namespace

PlaybackThread::PlaybackThread(Channel<FilterJob>& jobs, FramesToMeasure& to_measure,
                               Channel<ScanJob>& scans, std::function<void()> wake)
    : wake_(std::move(wake)),
      filters_(to_measure, scans),
      player_(filters_, jobs, notifier(Notice::Level::error)) {
  update();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void PlaybackThread::run(const std::stop_token& stop) {
  const std::stop_callback close(stop, [this] { inbox_.close(); });
  while (!stop.stop_requested()) {
    auto message = inbox_.pop_until(next_update_);
    message ? (*message)() : update();
  }
}

void PlaybackThread::update() {
  next_update_ = player_.advance();
  const auto before = snapshot();
  const auto now = std::make_shared<PlaybackSnapshot>(
      PlaybackSnapshot{player_.status(), filters_.latest(), filters_.stats().last_metrics(),
                       filters_.rate(), player_.recording()});
  snapshot_.set(now);
  if (before && needs_redraw(*before, *now)) wake();
}

void PlaybackThread::wake() const {
  if (wake_) wake_();
}

void PlaybackThread::notify(Notice::Level level, std::string text) {
  notices_.push_evicting({level, std::move(text)});
  wake();
}

bool PlaybackThread::attempt(const std::function<void()>& step, std::string& last_failure) {
  try {
    step();
    last_failure.clear();
    return true;
  } catch (const DetectorThread::Cancelled&) {
    return false;
  } catch (const DeviceLost& error) {
    send(&Player::on_device_lost, std::string(error.what()));
  } catch (const std::exception& error) {
    if (std::exchange(last_failure, error.what()) != error.what()) {
      notify(Notice::Level::error, last_failure);
    }
  }
  return false;
}

}  // namespace filterscope
