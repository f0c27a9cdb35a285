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

}  // namespace

const VideoFormat* find_video_format(std::string_view extension) {
  static const AudioRule aac{{AV_CODEC_ID_AAC, AV_CODEC_ID_MP3}, "aac", AV_SAMPLE_FMT_FLTP};
  static const AudioRule opus{{AV_CODEC_ID_OPUS, AV_CODEC_ID_VORBIS}, "libopus", AV_SAMPLE_FMT_FLT};
  static const AudioRule flac{{}, "flac", AV_SAMPLE_FMT_S32};
  static const SubtitleRule timed_text{{AV_CODEC_ID_MOV_TEXT}, AV_CODEC_ID_MOV_TEXT};
  static const SubtitleRule webvtt{{AV_CODEC_ID_WEBVTT}, AV_CODEC_ID_WEBVTT};
  static const SubtitleRule any{
      {AV_CODEC_ID_SUBRIP, AV_CODEC_ID_ASS, AV_CODEC_ID_WEBVTT, AV_CODEC_ID_DVD_SUBTITLE,
       AV_CODEC_ID_DVB_SUBTITLE, AV_CODEC_ID_HDMV_PGS_SUBTITLE},
      AV_CODEC_ID_ASS};
  constexpr VideoCodec kH264{"libx264", even_yuv, tune_h264};
  constexpr VideoCodec kHevc{"libx265", even_yuv, tune_hevc};
  constexpr VideoCodec kVp9{"libvpx-vp9", yuv_with_alpha, tune_vp9};
  constexpr VideoCodec kDeepVp9{"libvpx-vp9", any_yuv, tune_vp9};
  constexpr VideoCodec kFfv1{"ffv1", exact_rgb, tune_ffv1};
  constexpr VideoCodec kRaw{"wrapped_avframe", any_yuv, tune_nothing};
  constexpr SinkFormats kTenBits{.most_bits = 10, .holds_video_tags = true};
  constexpr SinkFormats kSixteenBits{.most_bits = 16, .holds_video_tags = true};
  static const std::vector<VideoFormat> formats{
      {".mp4", "mp4", kH264, kHevc, kTenBits, aac, timed_text, true, true, true},
      {".mov", "mov", kH264, kHevc, kTenBits, aac, timed_text, false, true, true},
      {".webm",
       "webm",
       kVp9,
       kDeepVp9,
       {.most_bits = 10, .holds_video_tags = true, .holds_deep_alpha = false},
       opus,
       webvtt,
       true},
      {".mkv", "matroska", kFfv1, kFfv1, kSixteenBits, flac, any, true},
      {".y4m", "yuv4mpegpipe", kRaw, kRaw, {}, {}, {}, false, false},
  };
  const auto found = std::ranges::find(formats, extension, &VideoFormat::extension);
  return found == formats.end() ? nullptr : &*found;
}

}  // namespace filterscope::media
