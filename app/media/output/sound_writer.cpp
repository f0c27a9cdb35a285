#include "media/output/sound_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace filterscope::media {
namespace {

constexpr const char* kAction = "convert the sound";

// The layouts that every one of our encoders takes.
const char* layout_for(int channels) {
  if (channels == 1) return "mono";
  if (channels >= 8) return "7.1";
  return channels >= 5 ? "5.1" : "stereo";
}

}  // namespace

SoundWriter::SoundWriter(const SoundTrack& track, const SoundRule& rule, Muxer& muxer)
    : track_(track), muxer_(muxer) {
  const AVCodecID codec = track.parameters->codec_id;
  if (rule.copied.empty() ? muxer.can_hold(codec) : std::ranges::count(rule.copied, codec) > 0) {
    stream_ = muxer.add_stream(*track.parameters, track.tick);
  } else {
    prepare_conversion(rule);
    stream_ = muxer.add_stream(encoder_->settings());
  }
  muxer.describe_stream(stream_, track.language, track.disposition);
}

void SoundWriter::prepare_conversion(const SoundRule& rule) {
  const AVCodecParameters& from = *track_.parameters;
  const AVCodec* const codec = avcodec_find_decoder(from.codec_id);
  if (codec == nullptr) {
    throw Error(fmt::format("cannot {}: this FFmpeg does not decode {}; write an .mkv", kAction,
                            avcodec_get_name(from.codec_id)));
  }
  decoder_.reset(allocated(avcodec_alloc_context3(codec)));
  check_av(avcodec_parameters_to_context(decoder_.get(), &from), kAction);
  decoder_->pkt_timebase = track_.tick;
  check_av(avcodec_open2(decoder_.get(), codec, nullptr), kAction);

  AVCodecContext& to = encoder_.emplace(rule.encoder).settings();
  check_av(av_channel_layout_from_string(&to.ch_layout, layout_for(from.ch_layout.nb_channels)),
           kAction);
  to.sample_fmt = rule.samples;
  to.sample_rate = from.sample_rate == 44'100 && to.codec_id != AV_CODEC_ID_OPUS ? 44'100 : 48'000;
  to.time_base = {1, to.sample_rate};
  to.bit_rate = 96'000 * to.ch_layout.nb_channels;
  to.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  Options options;
  encoder_->open(options);
}

void SoundWriter::write(const SoundPacket& sound, std::int64_t delay) {
  const OwnedPacket packet = sound.delayed(av_rescale_q(delay, {1, AV_TIME_BASE}, track_.tick));
  if (packet->size == 0) return;
  encoder_ ? convert(packet.get()) : mux(*packet, track_.tick);
}

void SoundWriter::finish() {
  if (!encoder_) return;
  convert(nullptr);
  if (resampler_) {
    resampler_->push(nullptr);
    encode_resampled();
  }
  encoder_->encode(nullptr, [&](AVPacket& packet) { mux(packet, encoder_->settings().time_base); });
}

void SoundWriter::convert(const AVPacket* packet) {
  // A damaged packet leaves a gap, which the resampler fills with silence.
  if (avcodec_send_packet(decoder_.get(), packet) < 0) return;
  for (OwnedFrame frame = make_frame(); avcodec_receive_frame(decoder_.get(), frame.get()) >= 0;) {
    resample(*frame);
  }
}

void SoundWriter::resample(AVFrame& frame) {
  if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
    av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
  }
  if (!resampler_ || !resampler_->takes(frame)) {
    const AVCodecContext& to = encoder_->settings();
    const std::array<FilterGraph::Step, 2> steps{{
        {"aresample", "async=1"},
        {"aformat", fmt::format("sample_fmts={}:sample_rates={}:channel_layouts={}",
                                av_get_sample_fmt_name(to.sample_fmt), to.sample_rate,
                                layout_for(to.ch_layout.nb_channels))},
    }};
    resampler_.emplace(frame, track_.tick, steps, kAction).set_frame_samples(to.frame_size);
  }
  resampler_->push(&frame);
  encode_resampled();
}

void SoundWriter::encode_resampled() {
  while (const OwnedFrame frame = resampler_->pull()) {
    encoder_->encode(frame.get(),
                     [&](AVPacket& packet) { mux(packet, encoder_->settings().time_base); });
  }
}

// A container takes no step back in time, which joined files and broken streams make. Such a packet
// follows on from the one before.
void SoundWriter::mux(AVPacket& packet, AVRational tick) {
  if (last_time_ && packet.dts <= *last_time_ + last_duration_ / 4) {
    packet.pts = packet.dts = *last_time_ + last_duration_;
  }
  last_duration_ = std::max(packet.duration, av_rescale_q_rnd(1, {1, 1000}, tick, AV_ROUND_UP));
  last_time_ = packet.dts;
  muxer_.write(stream_, packet, tick);
}

}  // namespace filterscope::media
