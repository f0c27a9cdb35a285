#pragma once

#include <optional>

#include "media/ffmpeg/filter_graph.hpp"
#include "media/ffmpeg/sound.hpp"
#include "media/output/encoder.hpp"
#include "media/output/muxer.hpp"
#include "media/output/video_format.hpp"

namespace filterscope::media {

// Passes one track of sound into a container: as it is where that allows it, or else converted.
class SoundWriter {
 public:
  // Adds a stream to the muxer, which has not begun. The track must outlast this.
  SoundWriter(const SoundTrack& track, const SoundRule& rule, Muxer& muxer);

  // `delay` is in microseconds.
  void write(const SoundPacket& sound, std::int64_t delay);
  void finish();

 private:
  void prepare_conversion(const SoundRule& rule);
  void convert(const AVPacket* packet);
  void resample(AVFrame& frame);
  void encode_resampled();
  void mux(AVPacket& packet, AVRational tick);

  const SoundTrack& track_;
  Muxer& muxer_;
  int stream_;
  std::optional<std::int64_t> last_time_;
  std::int64_t last_duration_ = 0;
  OwnedCodec decoder_;
  std::optional<FilterGraph> resampler_;
  std::optional<Encoder> encoder_;
};

}  // namespace filterscope::media
