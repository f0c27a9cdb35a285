#include "media/output/encoder.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace filterscope::media {

Encoder::Encoder(const char* name) : action_(fmt::format("encode with {}", name)) {
  silence_ffmpeg();
  const AVCodec* const codec = avcodec_find_encoder_by_name(name);
  if (codec == nullptr) {
    throw Error(fmt::format("cannot {}: this FFmpeg lacks it; choose another format", action_));
  }
  codec_.reset(allocated(avcodec_alloc_context3(codec)));
}

void Encoder::describe_pictures(const Layout& layout, AVRational tick) {
  action_ += fmt::format(" at {}x{}", layout.size.width, layout.size.height);
  codec_->width = layout.size.width;
  codec_->height = layout.size.height;
  codec_->pix_fmt = layout.format;
  codec_->colorspace = layout.matrix;
  codec_->color_range = layout.range;
  codec_->chroma_sample_location = layout.siting;
  codec_->time_base = tick;
  codec_->thread_count = most_threads();
}

void Encoder::open(Options& options) {
  check_av(avcodec_open2(codec_.get(), nullptr, options.address()), action_);
}

void Encoder::encode(const AVFrame* frame, const std::function<void(AVPacket&)>& take) {
  check_av(avcodec_send_frame(codec_.get(), frame), action_);
  while (true) {
    const OwnedPacket packet = make_packet();
    const int status = avcodec_receive_packet(codec_.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    check_av(status, action_);
    take(*packet);
  }
}

}  // namespace filterscope::media
