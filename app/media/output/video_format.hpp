// What each kind of video file holds, and how it is encoded.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "media/ffmpeg/scaler.hpp"
#include "media/sink.hpp"

namespace filterscope::media {

struct AudioRule {
  std::vector<AVCodecID> copied;  // Empty for all that the container can hold.
  const char* encoder = nullptr;  // For the rest; null if the format has no sound.
  AVSampleFormat samples = AV_SAMPLE_FMT_NONE;
};

struct SubtitleRule {
  std::vector<AVCodecID> copied;
  AVCodecID text = AV_CODEC_ID_NONE;  // What other subtitles of text become.
};

struct VideoCodec {
  std::string encoder;
  std::function<Layout(Size size, Alpha alpha, int bits)> layout;
  // `quality` is from 0 to 100. A live source cannot wait for a thorough encoder.
  std::function<void(Options& options, int quality, bool is_live)> tune;
};

struct VideoFormat {
  std::string_view extension;
  const char* container;
  VideoCodec codec;
  VideoCodec deep_codec;  // For more than 8 bits.
  SinkFormats pixels;
  AudioRule audio;
  SubtitleRule subtitles;
  bool holds_projection = false;
  bool has_timestamps = true;
  bool is_fragmented = false;  // While it grows.
};

// Null if no video format has this extension, which is in lower case.
const VideoFormat* find_video_format(std::string_view extension);

// Null unless a format uses this encoder of its own accord.
const VideoCodec* find_video_codec(std::string_view encoder);

}  // namespace filterscope::media
