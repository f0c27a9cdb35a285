#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <optional>

#include "backend/backend.hpp"
#include "core/channel.hpp"
#include "core/running_median.hpp"
#include "media/sink.hpp"

namespace filterscope {

// Feeds a sink, with one thread that downloads and converts, and one that encodes. Any thread may
// call it.
class Writer {
 public:
  Writer(Backend& backend, std::unique_ptr<Sink> sink);
  ~Writer();  // Abandons an output that was not ended.

  // Waits for room. Returns false if no more frames are taken; wait() then says why.
  bool write(Frame frame);

  // Whichever of these comes first decides; neither waits. An ended output gets the frames that are
  // queued and takes its name. An abandoned one is left as a partial file.
  void end(AudioPackets last_audio = {});
  void abandon();

  // Waits until the sink is closed, and returns whether it is whole. Throws what the sink threw.
  bool wait() const { return outcome_.get(); }

  std::int64_t frames_written() const { return frames_written_; }
  // After wait(): the median of the milliseconds from a frame's capture to the end of its writing.
  double latency_ms() const { return latency_ms_.value(); }

 private:
  enum class Ending : std::uint8_t { undecided, whole, abandoned };

  struct Prepared {
    std::function<void()> write;
    AudioPackets audio;
    Clock::time_point captured;
  };

  void decide(Ending ending, AudioPackets last_audio);
  void download(Backend& backend, Sink& sink);
  bool encode(Backend& backend, std::unique_ptr<Sink> sink);

  bool needs_pixels_;
  SinkFormats formats_;
  std::mutex deciding_;
  AudioPackets last_audio_;  // Set once, before the fate.
  std::atomic<Ending> ending_ = Ending::undecided;
  std::atomic<std::int64_t> frames_written_ = 0;
  RunningMedian latency_ms_;
  Channel<Frame> to_download_{1};
  Channel<Prepared> to_encode_{1};
  std::shared_future<bool> outcome_;  // Last: its thread uses all the rest.
};

}  // namespace filterscope
