#include "media/ffmpeg/tags.hpp"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <optional>

#include "media/ffmpeg/versions.hpp"

namespace filterscope::media {
namespace {

// An MP4 names a track in its handler, where writers otherwise put a stock phrase.
std::string title_of(const AVStream& stream) {
  for (const char* key : {"title", "name"}) {
    if (std::string title = tag_in(stream.metadata, key); !title.empty()) return title;
  }
  std::string handler = tag_in(stream.metadata, "handler_name");
  for (const char* stock : {"andle", "Media"}) {
    if (handler.find(stock) != std::string::npos) return "";
  }
  return handler;
}

template <typename Metadata>
std::optional<Metadata> metadata_in(const SideData& all, AVPacketSideDataType type) {
  const auto found = all.find(type);
  if (found == all.end() || found->second.size() < sizeof(Metadata)) return std::nullopt;
  Metadata metadata{};
  std::memcpy(&metadata, found->second.data(), sizeof metadata);
  return metadata;
}

}  // namespace

TrackTags tags_of(const AVStream& stream) {
  TrackTags tags{{{"title", title_of(stream)}}, stream.disposition & ~AV_DISPOSITION_ATTACHED_PIC};
  for (const char* key : {"language", "filename", "mimetype"})
    tags.texts[key] = tag_in(stream.metadata, key);
  std::erase_if(tags.texts, [](const auto& text) { return text.second.empty(); });
  return tags;
}

VideoTags video_tags_of(const AVStream& stream, const AVFrame& first) {
  VideoTags tags{tags_of(stream)};
  for (const AVPacketSideDataType type : {AV_PKT_DATA_SPHERICAL, AV_PKT_DATA_STEREO3D}) {
    const std::span bytes = side_data_of(stream, type);
    if (!bytes.empty()) tags.projection[type].assign(bytes.begin(), bytes.end());
  }
  // These may be in the container, or in the stream itself.
  for (const auto& [type, in_frame] :
       {std::pair{AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
        std::pair{AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL}}) {
    const AVFrameSideData* const side = av_frame_get_side_data(&first, in_frame);
    const auto bytes = side != nullptr ? std::span<const std::uint8_t>(side->data, side->size)
                                       : side_data_of(stream, type);
    if (!bytes.empty()) tags.light_levels[type].assign(bytes.begin(), bytes.end());
  }
  return tags;
}

std::string x265_params_of(const SideData& light_levels) {
  std::string params;
  const auto display =
      metadata_in<AVMasteringDisplayMetadata>(light_levels, AV_PKT_DATA_MASTERING_DISPLAY_METADATA);
  if (display && display->has_primaries != 0 && display->has_luminance != 0) {
    const auto pair = [](AVRational a, AVRational b, double units) {
      return fmt::format("({},{})", std::llround(av_q2d(a) * units),
                         std::llround(av_q2d(b) * units));
    };
    const auto point = [&](const AVRational* xy) { return pair(xy[0], xy[1], 50000); };
    params = fmt::format("master-display=G{}B{}R{}WP{}L{}:", point(display->display_primaries[1]),
                         point(display->display_primaries[2]), point(display->display_primaries[0]),
                         point(display->white_point),
                         pair(display->max_luminance, display->min_luminance, 10000));
  }
  if (const auto content =
          metadata_in<AVContentLightMetadata>(light_levels, AV_PKT_DATA_CONTENT_LIGHT_LEVEL))
    params += fmt::format("max-cll={},{}:", content->MaxCLL, content->MaxFALL);
  return params;
}

}  // namespace filterscope::media
