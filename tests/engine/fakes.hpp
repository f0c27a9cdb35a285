// Sources and a stage that a test controls, so that no test depends on the machine's speed.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "core/channel.hpp"
#include "engine/engine.hpp"

namespace filterscope::test {

// Frame n has n as its red, and a white top left pixel.
inline constexpr Size kFakeSize{32, 16};

// What a fake source does, and what has happened to it. It outlives the source.
struct SourceScript {
  SourceKind kind = SourceKind::clip;
  int frames = 10;  // Of a clip.
  int fps = 1000;
  int damaged = -1;  // A frame of the clip before which there is a read error.
  int fatal = -1;    // One at which reading throws.
  bool is_buffered = false;

  // A live source claims 30 fps, and gives what the test sends it.
  void capture(int index, int milliseconds);
  void unplug() { events.push(ReadError{ReadError::Kind::disconnected, "disconnected"}); }
  Channel<SourceRead> events{1000};

  std::atomic<bool> stalls = false;   // Opening waits.
  std::atomic<bool> refuses = false;  // Opening throws.
  std::atomic<int> readers = 0;       // A live source allows one.
  std::atomic<int> reads = 0;         // Counted as they begin.
};

std::unique_ptr<Source> open_fake(SourceScript& script, const std::stop_token& stop = {});

// A stage that copies its input, when and if the test lets it.
struct StageGate {
  static StageConfig stage();
  static void reset();

  static inline std::atomic<int> entered = 0;
  static inline std::atomic<int> allowed = 0;  // How many runs may end, in all.
  static inline std::atomic<bool> fails = false;
  static constexpr int kOpen = 1'000'000;
};

}  // namespace filterscope::test
