#pragma once

#include <cstdint>
#include <optional>

#include "engine/reading/uploader.hpp"
#include "engine/writing/output_clock.hpp"
#include "engine/writing/writer.hpp"

namespace filterscope {

// Writes filtered frames, with the timestamps that make them play as they did.
class Recording {
 public:
  enum class Timing : std::uint8_t {
    original,   // Every frame of a clip comes, in order, and keeps its timestamp.
    as_played,  // Frames keep their true spacing, and what was cut out leaves no gap.
  };

  // Throws UsageError or Error if the output cannot be opened.
  Recording(Backend& backend, SinkRequest request, Timing timing);

  // For an output that takes all that the source gives.
  static Timing timing_for(const SourceInfo& source) {
    return source.kind == SourceKind::live ? Timing::as_played : Timing::original;
  }

  // For the thread that filters. Waits for room, and ends the output at its frame limit. Returns
  // false if the frame was not taken; the writer then says why.
  bool add(Frame filtered, const Pipeline& pipeline);
  // Before an output with a region is ended, checks that some frame had a box. If none had, it
  // throws Error for a clip with a box file, and otherwise warns: a detector may rightly find
  // nothing.
  void confirm_regions(bool has_box_file) const;

  Timing timing() const { return timing_; }
  OutputProgress progress() const;
  Writer& writer() { return writer_; }

 private:
  void retime(FrameTime& time, bool is_discontinuous);

  const SinkRequest request_;
  const Timing timing_;
  const Clock::time_point began_ = Clock::now();
  std::int64_t frames_ = 0;
  std::uint64_t segment_ = 0;
  bool has_found_region_ = false;
  std::optional<OutputClock> timeline_;
  Writer writer_;
};

}  // namespace filterscope
