#pragma once

#include <functional>
#include <future>
#include <tuple>

#include "core/finally.hpp"
#include "engine/playback/player.hpp"
#include "engine/playback/threading.hpp"

namespace filterscope {

struct PlaybackSnapshot {
  EngineStatus status;
  std::shared_ptr<const ProcessedFrame> latest;
  std::shared_ptr<const FrameMetrics> metrics;
  RateMeter rate;
  std::shared_ptr<Recording> recording;
};

// The only thread that touches the Player and the FilterScheduler. Any other thread may send them
// a message, which is a call of one of their functions. No message blocks, and after each a new
// snapshot is published.
class PlaybackThread {
 public:
  PlaybackThread(Channel<FilterJob>& jobs, FramesToMeasure& to_measure, Channel<ScanJob>& scans,
                 std::function<void()> wake);

  // Queues a message. Its result is ready once a snapshot shows its effect.
  template <typename Receiver, typename Function, typename... Arguments>
  auto send(Function Receiver::*function, Arguments... arguments) {
    std::packaged_task message([this, function, ... arguments = std::move(arguments)]() mutable {
      const Finally afterwards([this] { update(); });
      return (std::get<Receiver&>(std::tie(player_, filters_)).*function)(std::move(arguments)...);
    });
    auto result = message.get_future();
    inbox_.push(std::packaged_task<void()>(std::move(message)));
    return result;
  }
  // Sends a message, and waits for its result.
  template <typename... Message>
  auto call(Message... message) {
    return send(std::move(message)...).get();
  }

  std::shared_ptr<const PlaybackSnapshot> snapshot() const { return snapshot_.get(); }

  // Tells the Engine's caller that there is something new.
  void wake() const;
  void notify(Notice::Level level, std::string text);
  Note notifier(Notice::Level level) {
    return [this, level](const std::string& text) { notify(level, text); };
  }
  std::optional<Notice> take_notice() { return notices_.try_pop(); }
  // Returns whether `step` succeeded. A failure becomes a Notice, unless it repeats the last one.
  bool attempt(const std::function<void()>& step, std::string& last_failure);

 private:
  void run(const std::stop_token& stop);
  void update();

  const std::function<void()> wake_;
  Channel<std::packaged_task<void()>> inbox_{64};
  Channel<Notice> notices_{64};
  Published<std::shared_ptr<const PlaybackSnapshot>> snapshot_;
  FilterScheduler filters_;
  Player player_;
  Clock::time_point next_update_;
  std::jthread thread_;
};

}  // namespace filterscope
