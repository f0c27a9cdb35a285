// All that differs between FFmpeg 5.1 and 9.
#pragma once

#include <span>
#include <vector>

#include "media/ffmpeg/av.hpp"

extern "C" {
#include <libavfilter/buffersrc.h>
#include <libavfilter/version.h>
}

namespace filterscope::media {

// In the ticks of its stream; 0 if unknown.
inline std::int64_t duration_of(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

inline bool is_interlaced(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
  return frame.interlaced_frame != 0;
#endif
}

// Empty if the stream has none of this type.
inline std::span<const std::uint8_t> side_data_of(const AVStream& stream,
                                                  AVPacketSideDataType type) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* const side = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  if (side == nullptr) return {};
  return {side->data, side->size};
#else
  std::size_t size = 0;
  const std::uint8_t* const data = av_stream_get_side_data(&stream, type, &size);
  return {data, size};
#endif
}

// Null if memory is short.
inline std::uint8_t* new_side_data(AVStream& stream, AVPacketSideDataType type, std::size_t size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* const side = av_packet_side_data_new(
      &stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data, type, size, 0);
  return side != nullptr ? side->data : nullptr;
#else
  return av_stream_new_side_data(&stream, type, size);
#endif
}

// Empty if the encoder does not say.
inline std::vector<AVPixelFormat> pixel_formats_of(const AVCodec& encoder) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void* list = nullptr;
  avcodec_get_supported_config(nullptr, &encoder, AV_CODEC_CONFIG_PIX_FORMAT, 0, &list, nullptr);
  const auto* format = static_cast<const AVPixelFormat*>(list);
#else
  const AVPixelFormat* format = encoder.pix_fmts;
#endif
  std::vector<AVPixelFormat> formats;
  for (; format != nullptr && *format != AV_PIX_FMT_NONE; ++format) formats.push_back(*format);
  return formats;
}

// From FFmpeg 7.1 a demuxer reads crop tags, and a Matroska file's pixel shape allows for them.
inline constexpr bool kReadsCropTags = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(61, 7, 100);

// The pixels to remove at the top, bottom, left and right, as little-endian 32-bit numbers.
inline std::span<const std::uint8_t> cropping_of([[maybe_unused]] const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(61, 7, 100)
  return side_data_of(stream, AV_PKT_DATA_FRAME_CROPPING);
#else
  return {};
#endif
}

// From FFmpeg 7 the links of a filter graph agree on colour tags. Before, frames alone carry them.
inline void declare_colours([[maybe_unused]] AVBufferSrcParameters& link,
                            [[maybe_unused]] const AVFrame& frame) {
#if LIBAVFILTER_VERSION_MAJOR >= 10
  link.color_space = frame.colorspace;
  link.color_range = frame.color_range;
#endif
}

}  // namespace filterscope::media
