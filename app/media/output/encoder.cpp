#include "media/output/encoder.hpp"

#include <fmt/core.h>

#include <algorithm>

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

// SVT-AV1 1.4 never returns from closing unless it has had a frame and has been drained.
void Encoder::Close::operator()(AVCodecContext* codec) const {
  const OwnedCodec owner(codec);
  if (avcodec_is_open(codec) == 0 || std::string_view(codec->codec->name) != "libsvtav1") return;
  const OwnedFrame blank(av_frame_alloc());
  const OwnedPacket unwanted(av_packet_alloc());
  if (!blank || !unwanted) return;
  blank->width = codec->width;
  blank->height = codec->height;
  blank->format = codec->pix_fmt;
  blank->pts = 0;
  if (av_frame_get_buffer(blank.get(), 0) < 0) return;
  std::fill_n(blank->buf[0]->data, blank->buf[0]->size, 0);
  for (const AVFrame* frame : {blank.get(), static_cast<AVFrame*>(nullptr)}) {
    avcodec_send_frame(codec, frame);  // One that was drained refuses both.
    while (avcodec_receive_packet(codec, unwanted.get()) >= 0) {
    }
  }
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
  // x264's threads wait for each other's frames, so its own default is this many.
  if (std::string_view(codec_->codec->name) == "libx264")
    codec_->thread_count += codec_->thread_count / 2;
  // FFV1 gives a slice to each thread, and makes only four unless the picture is huge.
  const std::int64_t pixels = std::int64_t{layout.size.width} * layout.size.height;
  if (codec_->codec_id == AV_CODEC_ID_FFV1 && pixels >= 1280 * 720L && pixels <= 4096 * 2304L)
    codec_->slices = 16;
}

void Encoder::open(Options& options) {
  const bool needs_device =
      (codec_->codec->capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID)) != 0;
  const LoggedError reason;
  const int status = avcodec_open2(codec_.get(), nullptr, options.address());
  if (status >= 0) return;
  throw Error(fmt::format("cannot {}: {}{}", action_,
                          reason.text().empty() ? error_text(status) : reason.text(),
                          needs_device ? "; it needs a GPU that has this encoder, and its driver, "
                                         "so choose a software encoder such as libx264"
                                       : ""));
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
