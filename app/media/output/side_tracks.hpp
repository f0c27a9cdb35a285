#pragma once

#include <map>

#include "media/output/audio_writer.hpp"
#include "media/output/subtitle_writer.hpp"
#include "media/sink.hpp"

namespace filterscope::media {

// Writes all of a source but its picture: sound, subtitles, fonts, chapters and tags. It names what
// the format cannot hold. Times are in microseconds.
//
// A fragmented MP4 gets only the sound. The rest waits for the whole file that is made from it.
class SideTracks {
 public:
  // The picture is the muxer's stream 0. `delay` is added to a source's time to give the output's.
  // The request and the format must outlast this.
  SideTracks(const SinkRequest& request, const VideoFormat& format, bool is_final, Muxer& muxer,
             std::int64_t delay);

  void write(const AudioPackets& packets, std::int64_t delay);
  void finish();

  // For the whole file, whose first streams are those of the fragments.
  void describe(Muxer& whole);
  void write_subtitles_until(std::int64_t time, Muxer& whole);

 private:
  void add_chapters(Muxer& muxer) const;

  const SinkRequest& request_;
  const VideoFormat& format_;
  Muxer& muxer_;
  std::int64_t first_delay_;
  // By the number of the source's track.
  std::map<std::size_t, AudioWriter> audio_;
  std::map<std::size_t, SubtitleWriter> subtitles_;
};

}  // namespace filterscope::media
