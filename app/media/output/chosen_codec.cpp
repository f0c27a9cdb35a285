#include "media/output/chosen_codec.hpp"

extern "C" {
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/fields.hpp"
#include "media/ffmpeg/versions.hpp"
#include "media/output/encoder.hpp"
#include "media/output/output_converter.hpp"

namespace filterscope {
namespace media {
namespace {

// This key is the ffmpeg program's, and no encoder's own.
constexpr const char* kPixelFormatKey = "pix_fmt";
// Each of these decides the size of the output, as a quality does.
constexpr std::array kRateKeys{"b", "crf", "cq", "qp", "global_quality", "lossless"};

const AVCodec& encoder_named(const std::string& name) {
  const AVCodec* const codec = avcodec_find_encoder_by_name(name.c_str());
  if (codec != nullptr && codec->type == AVMEDIA_TYPE_VIDEO) return *codec;
  throw UsageError(fmt::format(
      "this FFmpeg has no video encoder '{}'; ffmpeg -encoders lists those that it has", name));
}

// Those that it takes in the host's memory; only the one that was asked for, if any was.
std::vector<AVPixelFormat> usable_formats(const EncoderChoice& choice) {
  std::vector<AVPixelFormat> formats = pixel_formats_of(encoder_named(choice.name));
  if (formats.empty()) formats = {AV_PIX_FMT_YUV420P};
  std::erase_if(formats, [](AVPixelFormat format) { return sws_isSupportedOutput(format) == 0; });
  if (formats.empty()) {
    throw UsageError(
        fmt::format("{} takes only a GPU's surfaces or a palette, which are not supported; choose "
                    "another encoder",
                    choice.name));
  }
  const auto asked = choice.options.find(kPixelFormatKey);
  if (asked == choice.options.end()) {
    // JPEG is full range, and FFmpeg refuses the other formats that it lists.
    return choice.name == "mjpeg" ? std::vector{AV_PIX_FMT_YUVJ420P} : formats;
  }
  const AVPixelFormat format = av_get_pix_fmt(asked->second.c_str());
  if (std::ranges::count(formats, format) > 0) return {format};
  std::vector<std::string_view> names;
  std::ranges::transform(formats, std::back_inserter(names), av_get_pix_fmt_name);
  throw UsageError(fmt::format("the pix_fmt of {} must be one of {}, not '{}'", choice.name,
                               fmt::join(names, ", "), asked->second));
}

int sample_bits_of(AVPixelFormat format) {
  return av_pix_fmt_desc_get(format)->comp[0].depth;
}

// 4:2:0 wherever the encoder has it, since every player does.
Layout layout_among(std::vector<AVPixelFormat> formats, Size size, Alpha alpha, int bits) {
  const bool is_deep = bits > 8;
  const auto is_translucent = [](AVPixelFormat format) {
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  };
  // An encoder that lists RGBA beside YUV, as a GPU's does, drops the alpha.
  const bool keeps_alpha =
      alpha == Alpha::translucent && std::ranges::any_of(formats, [&](AVPixelFormat format) {
        return is_translucent(format) && is_yuv(*av_pix_fmt_desc_get(format));
      });
  AVPixelFormat wanted = is_deep ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
  if (keeps_alpha) wanted = is_deep ? AV_PIX_FMT_YUVA420P10 : AV_PIX_FMT_YUVA420P;
  formats.push_back(AV_PIX_FMT_NONE);
  const AVPixelFormat format =
      avcodec_find_best_pix_fmt_of_list(formats.data(), wanted, keeps_alpha ? 1 : 0, nullptr);

  const AVPixFmtDescriptor& pixel = *av_pix_fmt_desc_get(format);
  if (!is_yuv(pixel)) return {size, format};
  Layout layout = video_layout(pixel.log2_chroma_w > 0 ? evened(size) : size, format);
  if (std::string_view(pixel.name).starts_with("yuvj")) layout.range = AVCOL_RANGE_JPEG;
  return layout;
}

bool has_own_option(const AVCodec& codec, const char* key) {
  const AVClass* options = codec.priv_class;
  return options != nullptr && av_opt_find(static_cast<void*>(&options), key, nullptr, 0,
                                           AV_OPT_SEARCH_FAKE_OBJ) != nullptr;
}

// For an encoder that no format has tuned. False if its scale is not known.
bool set_quality(const AVCodec& codec, int quality, Options& options) {
  const bool is_h26x = codec.id == AV_CODEC_ID_H264 || codec.id == AV_CODEC_ID_HEVC;
  const std::int64_t level = std::lround(is_h26x ? 51 - 0.44 * quality : 63 - 0.52 * quality);
  if (has_own_option(codec, "crf") || has_own_option(codec, "cq")) {
    options.set(has_own_option(codec, "crf") ? "crf" : "cq", level);
    // VP8 takes the bit rate as a ceiling, and has no value for none.
    options.set("b", codec.id == AV_CODEC_ID_VP8 ? "100M" : "0");
  } else if (std::string_view(codec.name).ends_with("_qsv") && is_h26x) {
    options.set("global_quality", level);
  } else if (has_own_option(codec, "mpv_flags")) {  // FFmpeg's MPEG encoders, and Motion JPEG.
    options.set("flags", "+qscale");
    options.set("global_quality", std::lround(FF_QP2LAMBDA * std::pow(31, 1 - quality / 100.0)));
  } else {
    return false;
  }
  return true;
}

const char* rate_key_in(const EncoderChoice& choice) {
  const auto* const found = std::ranges::find_if(
      kRateKeys, [&](const char* key) { return choice.options.contains(key); });
  return found != kRateKeys.end() ? *found : nullptr;
}

void tune_chosen(const EncoderChoice& choice, Options& options, int quality, bool is_live) {
  if (const VideoCodec* const known = find_video_codec(choice.name)) {
    known->tune(options, quality, is_live);
    if (rate_key_in(choice) != nullptr) options.set("crf", nullptr);
  } else if (rate_key_in(choice) == nullptr) {
    set_quality(encoder_named(choice.name), quality, options);
  }
  for (const auto& [key, value] : choice.options) {
    if (key == kPixelFormatKey) continue;
    // Ours hold the HDR levels, and the later of two settings wins.
    const std::string ours =
        key == "x265-params" ? tag_in(*options.address(), "x265-params") + ":" : "";
    options.set(key.c_str(), (ours + value).c_str());
  }
}

void check_options(const EncoderChoice& choice) {
  const Encoder trial(choice.name.c_str());
  for (const auto& [key, value] : choice.options) {
    if (key == kPixelFormatKey) continue;
    const int status =
        av_opt_set(&trial.settings(), key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN);
    if (status >= 0) continue;
    const std::string problem = status == AVERROR_OPTION_NOT_FOUND
                                    ? fmt::format("has no key '{}'", key)
                                    : fmt::format("does not take '{}' for {}", value, key);
    throw UsageError(
        fmt::format("{0} {1}; ffmpeg -h encoder={0} lists what it takes", choice.name, problem));
  }
}

}  // namespace

void check_encoder(const EncoderChoice& choice, const VideoFormat& format,
                   std::optional<int> quality) {
  const AVCodec& codec = encoder_named(choice.name);
  // Matroska holds nearly every codec, though FFmpeg does not list them all.
  if (format.extension != ".mkv" &&
      avformat_query_codec(av_guess_format(format.container, nullptr, nullptr), codec.id,
                           FF_COMPLIANCE_NORMAL) != 1) {
    throw UsageError(
        fmt::format("{} cannot hold what {} makes; write an .mkv", format.extension, choice.name));
  }
  if (!quality) return;
  if (const char* const key = rate_key_in(choice))
    throw UsageError(
        fmt::format("--quality and the encoder's {} contradict each other; keep one", key));
  if (Options unused; !set_quality(codec, *quality, unused))
    throw UsageError(
        fmt::format("--quality has no scale for {}; use the encoder's own keys", choice.name));
}

VideoFormat with_encoder(VideoFormat format, const EncoderChoice& choice) {
  const AVCodec& codec = encoder_named(choice.name);
  const std::vector<AVPixelFormat> formats = usable_formats(choice);
  const bool is_asked = choice.options.contains(kPixelFormatKey);
  format.codec = {choice.name, std::bind_front(layout_among, formats),
                  std::bind_front(tune_chosen, choice)};
  // FFV1 is without loss only in RGB.
  if (!is_asked && choice.name == "ffv1") format.codec.layout = find_video_codec("ffv1")->layout;
  format.deep_codec = format.codec;

  int bits = std::clamp(sample_bits_of(std::ranges::max(formats, {}, sample_bits_of)), 8, 16);
  if (!is_asked && codec.id != AV_CODEC_ID_FFV1) bits = std::min(bits, 10);
  // Few GPUs encode H.264 of 10 bits, and few players decode it.
  if (!is_asked && codec.id == AV_CODEC_ID_H264) bits = 8;
  format.pixels = {
      .most_bits = bits, .holds_video_tags = true, .holds_deep_alpha = codec.id != AV_CODEC_ID_VP9};
  return format;
}

}  // namespace media

EncoderChoice parse_encoder(std::string_view text) {
  const std::vector<std::string> fields = split_at_colons(text);
  EncoderChoice choice{fields.front(), split_at_equals(std::span(fields).subspan(1))};
  media::usable_formats(choice);
  media::check_options(choice);
  return choice;
}

}  // namespace filterscope
