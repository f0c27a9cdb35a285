// The sound types that source.hpp leaves opaque.
#pragma once

#include <string>
#include <vector>

#include "media/ffmpeg/av.hpp"
#include "media/source.hpp"

namespace filterscope {

struct SoundTrack {
  media::OwnedParameters parameters;
  AVRational tick;
  std::string language;  // May be empty.
  int disposition = 0;
};

struct Sound {
  std::vector<SoundTrack> tracks;
};

// Still compressed. Its times are in its track's ticks, on the same clock as the frames'.
struct SoundPacket {
  std::size_t track = 0;
  media::OwnedPacket packet;

  // The same sound, later by `ticks`.
  media::OwnedPacket delayed(std::int64_t ticks) const {
    media::OwnedPacket copy = media::share(*packet);
    copy->pts += ticks;
    copy->dts = copy->pts;
    return copy;
  }
};

}  // namespace filterscope
