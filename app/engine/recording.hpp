#pragma once

#include <cstdint>
#include <optional>

#include "engine/intake.hpp"
#include "engine/timeline.hpp"
#include "engine/writer.hpp"

namespace filterscope {

// Writes the frames that play in the window.
class Recording {
 public:
  enum class Timing : std::uint8_t {
    original,   // Every frame of a clip comes, in order, and keeps its timestamp.
    as_played,  // Frames keep their true spacing, and what was cut out leaves no gap.
  };

  // Throws UsageError or Error if the output cannot be opened.
  Recording(Backend& backend, SinkRequest request, Timing timing);

  // For the processing thread. Waits for room, and ends the output at its frame limit.
  void add(Take filtered);

  Timing timing() const { return timing_; }
  OutputProgress progress() const;
  Writer& writer() { return writer_; }

 private:
  void retime(FrameTime& time, bool after_cut);

  const SinkRequest request_;
  const Timing timing_;
  const Clock::time_point began_ = Clock::now();
  std::int64_t frames_ = 0;
  std::optional<Timeline> timeline_;
  Writer writer_;
};

}  // namespace filterscope
