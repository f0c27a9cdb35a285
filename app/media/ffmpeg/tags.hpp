// What a container says about a track, and an export says again.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "media/ffmpeg/av.hpp"

namespace filterscope {

struct TrackTags {
  std::map<std::string, std::string> texts;  // Its language and title, or a font's name and type.
  int disposition = 0;
};

using SideData = std::map<AVPacketSideDataType, std::vector<std::uint8_t>>;

struct VideoTags {
  TrackTags track;
  // How the picture wraps round the viewer, and how it is split between the eyes.
  SideData projection;
  SideData light_levels;  // HDR's mastering display, and its brightest pixel and frame.
};

namespace media {

TrackTags tags_of(const AVStream& stream);
VideoTags video_tags_of(const AVStream& stream, const AVFrame& first);

// The light levels, as libx265 takes them for the stream itself. Each ends in a colon.
std::string x265_params_of(const SideData& light_levels);

}  // namespace media
}  // namespace filterscope
