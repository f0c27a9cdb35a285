#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "media/ffmpeg/av.hpp"

namespace filterscope::media {

// Writes packets into a container. Its functions throw Error.
class Muxer {
 public:
  // `format` is FFmpeg's name for the container. An empty `path` is standard output. `action`
  // completes "cannot" in errors.
  Muxer(const char* format, const std::filesystem::path& path, std::string action);

  // Before begin(). Each returns the stream's number.
  int add_stream(const AVCodecContext& encoder);
  int add_stream(const AVCodecParameters& parameters, AVRational tick);
  // An empty `language` is left out.
  void describe_stream(int stream, const std::string& language, int disposition);
  void add_tags(const std::map<std::string, std::string>& tags);
  bool can_hold(AVCodecID codec) const;

  void begin(Options& options);
  // The packet's times are in `tick`. It is left empty.
  void write(int stream, AVPacket& packet, AVRational tick);
  void end();

 private:
  struct Close {
    void operator()(AVFormatContext* container) const;
  };

  std::string action_;
  std::unique_ptr<AVFormatContext, Close> container_;
};

// Copies a fragmented MP4 into one with its index in front, which every player and editor takes.
// The fragments do not give back how long the last frame is shown, which is in microseconds.
void consolidate_mp4(const std::filesystem::path& from, std::int64_t last_duration, Muxer& to);

}  // namespace filterscope::media
