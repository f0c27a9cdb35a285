#pragma once

#include "core/time_range.hpp"
#include "media/source.hpp"

namespace filterscope {

// Throws UsageError unless the part is the whole, or the source is a clip.
void check_trimmable(const SourceInfo& source, const TimeRange& part);

// A part of a clip, with the sound, subtitles and chapters of that part. Frames keep their times
// and their numbers. It cannot seek.
class TrimmedSource final : public Source {
 public:
  enum class Approach : std::uint8_t {
    seek,
    decode,  // Every frame before the part, which alone numbers those of a damaged clip exactly.
  };

  // Reads up to the part's first frame. Throws UsageError, or Error if the part has none.
  TrimmedSource(std::unique_ptr<Source> whole, const TimeRange& part, Approach approach,
                const std::stop_token& stop);

  const SourceInfo& info() const override { return info_; }
  SourceRead read(const std::stop_token& stop) override;
  void seek(std::int64_t index, const std::stop_token& stop) override;

 private:
  double elapsed(const FrameTime& time) const;
  void read_first_frame(const std::stop_token& stop);
  void describe_part(const FrameTime& first, const std::stop_token& stop);
  void read_remaining_audio(double end_seconds, const std::stop_token& stop);
  void keep_audio(const AudioPackets& packets);
  AudioPackets take_audio(double from_seconds, std::optional<double> end_seconds);

  std::unique_ptr<Source> whole_;
  TimeRange part_;
  SourceInfo info_;
  std::optional<SourceFrame> next_;  // Held until the frame after it shows whether it is the last.
  AudioPackets audio_;               // Read and not yet delivered.
};

}  // namespace filterscope
