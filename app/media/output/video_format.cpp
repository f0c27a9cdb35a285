#include "media/output/video_format.hpp"

#include <algorithm>
#include <cmath>

#include "media/output/output_converter.hpp"

namespace filterscope::media {
namespace {

AVPixelFormat yuv_420(int bits) {
  return bits > 8 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
}

Layout even_yuv(Size size, Alpha /*alpha*/, int bits) {
  return video_layout(evened(size), yuv_420(bits));
}

Layout any_yuv(Size size, Alpha /*alpha*/, int bits) {
  return video_layout(size, yuv_420(bits));
}

Layout yuv_with_alpha(Size size, Alpha alpha, int /*bits*/) {
  return video_layout(size, alpha == Alpha::opaque ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUVA420P);
}

Layout exact_rgb(Size size, Alpha alpha, int bits) {
  const bool is_opaque = alpha == Alpha::opaque;
  if (bits == 8) return {size, is_opaque ? AV_PIX_FMT_BGR0 : AV_PIX_FMT_BGRA};
  if (bits <= 10) return {size, is_opaque ? AV_PIX_FMT_GBRP10 : AV_PIX_FMT_GBRAP10};
  if (bits <= 12) return {size, is_opaque ? AV_PIX_FMT_GBRP12 : AV_PIX_FMT_GBRAP12};
  return {size, is_opaque ? AV_PIX_FMT_GBRP16 : AV_PIX_FMT_GBRAP16};
}

void tune_h264(Options& options, int quality, bool is_live) {
  options.set("crf", std::lround(51 - 0.44 * quality));
  options.set("preset", "veryfast");
  if (is_live) options.set("tune", "zerolatency");
}

void tune_hevc(Options& options, int quality, bool is_live) {
  options.set("crf", std::lround(51 - 0.42 * quality));
  options.set("preset", is_live ? "ultrafast" : "superfast");
  if (is_live) options.set("tune", "zerolatency");
}

void tune_vp9(Options& options, int quality, bool is_live) {
  options.set("crf", std::lround(63 - 0.52 * quality));
  options.set("b", "0");
  options.set("deadline", is_live ? "realtime" : "good");
  options.set("cpu-used", is_live ? 8 : 5);
  options.set("row-mt", 1);
  // Looking ahead would hold back seconds of work: an interruption would wait for it, or lose it.
  options.set("lag-in-frames", "0");
}

// Every frame stands alone, so that a seek is quick and damage does not spread.
void tune_ffv1(Options& options, int /*quality*/, bool /*is_live*/) {
  options.set("g", 1);
}

void tune_nothing(Options& /*options*/, int /*quality*/, bool /*is_live*/) {}

const std::vector<VideoFormat>& video_formats() {
  static const AudioRule aac{{AV_CODEC_ID_AAC, AV_CODEC_ID_MP3}, "aac", AV_SAMPLE_FMT_FLTP};
  static const AudioRule opus{{AV_CODEC_ID_OPUS, AV_CODEC_ID_VORBIS}, "libopus", AV_SAMPLE_FMT_FLT};
  static const AudioRule flac{{}, "flac", AV_SAMPLE_FMT_S32};
  static const SubtitleRule timed_text{{AV_CODEC_ID_MOV_TEXT}, AV_CODEC_ID_MOV_TEXT};
  static const SubtitleRule webvtt{{AV_CODEC_ID_WEBVTT}, AV_CODEC_ID_WEBVTT};
  static const SubtitleRule any{
      {AV_CODEC_ID_SUBRIP, AV_CODEC_ID_ASS, AV_CODEC_ID_WEBVTT, AV_CODEC_ID_DVD_SUBTITLE,
       AV_CODEC_ID_DVB_SUBTITLE, AV_CODEC_ID_HDMV_PGS_SUBTITLE},
      AV_CODEC_ID_ASS};
  static const VideoCodec h264{"libx264", even_yuv, tune_h264};
  static const VideoCodec hevc{"libx265", even_yuv, tune_hevc};
  static const VideoCodec vp9{"libvpx-vp9", yuv_with_alpha, tune_vp9};
  static const VideoCodec deep_vp9{"libvpx-vp9", any_yuv, tune_vp9};
  static const VideoCodec ffv1{"ffv1", exact_rgb, tune_ffv1};
  static const VideoCodec raw{"wrapped_avframe", any_yuv, tune_nothing};
  constexpr SinkFormats kTenBits{.most_bits = 10, .holds_video_tags = true};
  constexpr SinkFormats kSixteenBits{.most_bits = 16, .holds_video_tags = true};
  static const std::vector<VideoFormat> formats{
      {".mp4", "mp4", h264, hevc, kTenBits, aac, timed_text, true, true, true},
      {".mov", "mov", h264, hevc, kTenBits, aac, timed_text, false, true, true},
      {".webm",
       "webm",
       vp9,
       deep_vp9,
       {.most_bits = 10, .holds_video_tags = true, .holds_deep_alpha = false},
       opus,
       webvtt,
       true},
      {".mkv", "matroska", ffv1, ffv1, kSixteenBits, flac, any, true},
      {".y4m", "yuv4mpegpipe", raw, raw, {}, {}, {}, false, false},
  };
  return formats;
}

}  // namespace

const VideoFormat* find_video_format(std::string_view extension) {
  const auto found = std::ranges::find(video_formats(), extension, &VideoFormat::extension);
  return found == video_formats().end() ? nullptr : &*found;
}

const VideoCodec* find_video_codec(std::string_view encoder) {
  for (const VideoFormat& format : video_formats()) {
    for (const VideoCodec* codec : {&format.codec, &format.deep_codec}) {
      if (codec->encoder == encoder) return codec;
    }
  }
  return nullptr;
}

}  // namespace filterscope::media
