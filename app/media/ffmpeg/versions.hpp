// All that differs between FFmpeg 5.1 and 9.
#pragma once

#include <span>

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

// The bytes of the stream's display matrix; empty if it has none.
inline std::span<const std::uint8_t> display_matrix_of(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* const side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  if (side == nullptr) return {};
  return {side->data, side->size};
#else
  std::size_t size = 0;
  const std::uint8_t* const data =
      av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
  return {data, size};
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
