#pragma once

#include <functional>
#include <string>

#include "media/ffmpeg/scaler.hpp"

namespace filterscope::media {

// Turns frames of pictures or of sound into packets. Its functions throw Error.
class Encoder {
 public:
  // `name` is FFmpeg's.
  explicit Encoder(const char* name);

  // Set these up before open().
  AVCodecContext& settings() const { return *codec_; }
  void describe_pictures(const Layout& layout, AVRational tick);
  void open(Options& options);

  // Null marks the end.
  void encode(const AVFrame* frame, const std::function<void(AVPacket&)>& take);

 private:
  struct Close {
    void operator()(AVCodecContext* codec) const;
  };

  std::string action_;
  std::unique_ptr<AVCodecContext, Close> codec_;
};

}  // namespace filterscope::media
