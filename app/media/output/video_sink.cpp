#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "media/input/demuxer.hpp"
#include "media/output/output_converter.hpp"
#include "media/output/partial_file.hpp"
#include "media/output/side_tracks.hpp"
#include "media/output/sinks.hpp"

namespace filterscope::media {
namespace {

class VideoSink final : public Sink {
 public:
  VideoSink(SinkRequest request, const std::filesystem::path& path, VideoFormat format)
      : request_(std::move(request)), path_(path), format_(std::move(format)) {
    try_encoder();
    if (!path.empty()) file_.emplace(path, request_.overwrite);
  }

  ~VideoSink() override {
    if (is_whole_ || frames_ == 0 || !file_ || file_->is_direct()) return;
    file_->keep();
    try {
      close();
    } catch (const std::exception&) {
      // The failure that ended the run has been reported, and the file plays without its index.
    }
    if (request_.note) request_.note("the frames so far are in " + file_->path().string());
  }

  SinkFormats formats() const override {
    SinkFormats formats = format_.pixels;
    if (!formats.holds_deep_alpha && request_.source.has_alpha_channel) formats.most_bits = 8;
    return formats;
  }

  std::function<void()> prepare(Frame frame, Backend& backend, Queue& queue) override {
    if (!converter_) choose_layout(frame);
    const std::shared_ptr<AVFrame> picture = converter_->download(frame, backend, queue);
    return [this, picture, time = frame.time, pixels = frame.image->format()] {
      encode(*picture, time, pixels);
    };
  }

  void write_audio(const AudioPackets& packets) override {
    if (side_tracks_) side_tracks_->write(packets, in_microseconds(delay_));
  }

  void finish() override {
    if (frames_ == 0)
      throw Error(fmt::format("no frame came, so {} is not written", path_.string()));
    close();
    if (file_ && format_.is_fragmented && !file_->is_direct()) {
      consolidate(file_->path());
    } else if (file_) {
      file_->commit();
    }
    is_whole_ = true;
  }

 private:
  AVRational tick() const { return encoder_->settings().time_base; }

  // An encoder that is absent, or a chosen one that cannot start, fails now and not after a scan.
  void try_encoder() const {
    const VideoCodec& codec = format_.codec;
    const Encoder is_present(codec.encoder.c_str());
    if (request_.encoder)
      open_encoder(codec, codec.layout(request_.source.size, Alpha::opaque, 8), av_inv_q(rate()),
                   {});
  }

  AVRational rate() const {
    const Rational nominal = request_.source.rate;
    return nominal.numerator > 0 ? to_av(nominal) : AVRational{25, 1};
  }

  // The frames' own, where the format and the codec can count in it.
  AVRational tick_for(AVCodecID codec, AVRational own) const {
    constexpr int kMostMpeg4Ticks = 60'000;
    const bool has_fixed_rate = codec == AV_CODEC_ID_MPEG1VIDEO ||
                                codec == AV_CODEC_ID_MPEG2VIDEO || codec == AV_CODEC_ID_THEORA;
    if (!format_.has_timestamps || has_fixed_rate) return av_inv_q(rate());
    return codec == AV_CODEC_ID_MPEG4 && own.den > kMostMpeg4Ticks ? AVRational{1, kMostMpeg4Ticks}
                                                                   : own;
  }

  std::int64_t in_microseconds(std::int64_t ticks) const {
    return av_rescale_q(ticks, tick(), {1, AV_TIME_BASE});
  }

  // Copies a fragmented MP4 into one with its index in front, which every player and editor takes.
  void consolidate(const std::filesystem::path& from) {
    PartialFile whole(path_, request_.overwrite);
    Muxer muxer(format_.container, whole.path(), whole.action());
    Demuxer fragments(from, {});
    const std::span streams = streams_of(fragments.container());
    for (const AVStream* stream : streams) muxer.add_stream(*stream->codecpar, stream->time_base);
    side_tracks_->describe(muxer);
    muxer.add_side_data(0, light_levels_);
    Options options;
    options.set("movflags", "faststart+write_colr");
    muxer.begin(options);
    while (const OwnedPacket packet = fragments.read({})) {
      const AVRational own_tick = streams[packet->stream_index]->time_base;
      if (packet->stream_index == 0) {
        // The fragments do not give back how long the last frame is. The others last until the
        // next.
        packet->duration = av_rescale_q(last_duration_, tick(), own_tick);
        side_tracks_->write_subtitles_until(av_rescale_q(packet->dts, own_tick, {1, AV_TIME_BASE}),
                                            muxer);
      }
      muxer.write(packet->stream_index, *packet, own_tick);
    }
    side_tracks_->write_subtitles_until(INT64_MAX, muxer);
    muxer.end();
    whole.commit();
  }

  void encode(AVFrame& picture, const FrameTime& time, const PixelFormat& pixels) {
    if (!muxer_) begin(time, pixels);
    picture.pts = place(time);
    // An encoder with a fixed quantiser reads it from each frame.
    picture.quality = std::max(encoder_->settings().global_quality, 0);
    encoder_->encode(&picture, [&](AVPacket& packet) { mux(packet); });
    ++frames_;
  }

  // The first frame decides the size and the format.
  void choose_layout(const Frame& frame) {
    const bool may_turn_clear =
        request_.source.has_alpha_channel && request_.source.kind != SourceKind::still;
    const PixelFormat& pixels = frame.image->format();
    constexpr int kLeastHevcSide = 16;
    const Size size = frame.image->size();
    const VideoCodec& codec =
        pixels.is_deep() && std::min(size.width, size.height) >= kLeastHevcSide ? format_.deep_codec
                                                                                : format_.codec;
    Layout layout =
        codec.layout(size, may_turn_clear ? Alpha::translucent : frame.alpha, pixels.bits);
    if (layout.matrix != AVCOL_SPC_RGB && pixels.colours) {
      layout.matrix = pixels.colours->tags.primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL
                                                                         : AVCOL_SPC_BT709;
    }
    codec_ = &codec;
    converter_.emplace(layout, request_.note);
  }

  void begin(const FrameTime& first, const PixelFormat& pixels) {
    if (pixels.is_hdr() && request_.source.video_tags)
      light_levels_ = request_.source.video_tags->light_levels;
    encoder_ = open_encoder(*codec_, converter_->layout(), to_av(first.tick), pixels);
    Muxer& muxer = muxer_.emplace(format_.container, file_ ? file_->path() : "",
                                  file_ ? file_->action() : "write to standard output");
    muxer.add_stream(encoder_->settings());
    muxer.add_side_data(0, light_levels_);
    const std::optional<double> origin = request_.source.origin_seconds;
    delay_ = origin ? -std::llround(*origin / av_q2d(tick()))
                    : -av_rescale_q(first.pts, to_av(first.tick), tick());
    side_tracks_.emplace(request_, format_, !file_ || file_->is_direct(), muxer,
                         in_microseconds(delay_));
    // The file plays at any moment, up to its last whole second.
    Options options;
    options.set("cluster_time_limit", 1000);
    options.set("movflags", "delay_moov+default_base_moof");
    options.set("frag_duration", AV_TIME_BASE);
    muxer.begin(options);
  }

  Encoder open_encoder(const VideoCodec& codec, const Layout& layout, AVRational frames_tick,
                       const PixelFormat& pixels) const {
    Encoder encoder(codec.encoder.c_str());
    AVCodecContext& settings = encoder.settings();
    encoder.describe_pictures(layout, tick_for(settings.codec_id, frames_tick));
    settings.framerate = rate();
    settings.sample_aspect_ratio = {1, 1};
    const auto& colours = pixels.colours;
    settings.color_primaries =
        colours ? static_cast<AVColorPrimaries>(colours->tags.primaries) : AVCOL_PRI_BT709;
    settings.color_trc = colours
                             ? static_cast<AVColorTransferCharacteristic>(colours->tags.transfer)
                             : AVCOL_TRC_BT709;
    settings.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    Options options;
    options.set("x265-params", (x265_params_of(light_levels_) + "log-level=none").c_str());
    codec.tune(options, request_.quality.value_or(kUsualQuality),
               request_.source.kind == SourceKind::live);
    encoder.open(options);
    return encoder;
  }

  // Frames keep their distances, unless one would not be after the frame before.
  std::int64_t place(const FrameTime& time) {
    if (!format_.has_timestamps) return frames_;
    const auto in_ticks = [&](std::int64_t t) { return av_rescale_q(t, to_av(time.tick), tick()); };
    const std::int64_t own = in_ticks(time.pts);
    if (own + delay_ <= last_pts_) delay_ = last_pts_ + last_duration_ - own;
    last_pts_ = own + delay_;
    last_duration_ = std::max<std::int64_t>(in_ticks(time.duration), 1);
    durations_[last_pts_] = last_duration_;
    return last_pts_;
  }

  void mux(AVPacket& packet) {
    // x265 gives random decoding times until it has had three frames.
    if (is_closed_ && frames_ < 3 && encoder_->settings().codec_id == AV_CODEC_ID_HEVC)
      packet.dts = packet.pts;
    if (const auto known = durations_.extract(packet.pts)) packet.duration = known.mapped();
    muxer_->write(0, packet, tick());
  }

  void close() {
    if (std::exchange(is_closed_, true)) return;
    encoder_->encode(nullptr, [&](AVPacket& packet) { mux(packet); });
    side_tracks_->finish();
    muxer_->end();
  }

  SinkRequest request_;
  std::filesystem::path path_;
  const VideoFormat format_;
  std::optional<Encoder> encoder_;
  SideData light_levels_;
  std::optional<PartialFile> file_;
  // The thread that converts owns these two.
  const VideoCodec* codec_ = nullptr;
  std::optional<OutputConverter> converter_;
  std::optional<Muxer> muxer_;
  std::optional<SideTracks> side_tracks_;

  std::int64_t frames_ = 0;
  std::int64_t delay_ = 0;  // From the source's times to ours.
  std::int64_t last_pts_ = -1;
  std::int64_t last_duration_ = 1;
  std::map<std::int64_t, std::int64_t> durations_;  // By time, of the frames in the encoder.
  bool is_closed_ = false;
  bool is_whole_ = false;
};

}  // namespace

std::unique_ptr<Sink> open_video(const SinkRequest& request, const std::filesystem::path& path,
                                 const VideoFormat& format) {
  return std::make_unique<VideoSink>(request, path, format);
}

}  // namespace filterscope::media
