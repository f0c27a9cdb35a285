#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "media/ffmpeg/av.hpp"
#include "media/ffmpeg/tags.hpp"
#include "media/source.hpp"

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
  void describe_stream(int stream, const TrackTags& tags);
  void describe_video(int stream, const VideoTags& tags);
  void add_side_data(int stream, const SideData& data);
  void add_chapter(const Chapter& chapter);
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

}  // namespace filterscope::media
