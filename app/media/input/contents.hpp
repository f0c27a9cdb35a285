// What a container holds beside its picture and its sound.
#pragma once

#include "media/input/video_reader.hpp"
#include "media/source.hpp"

namespace filterscope::media {

// Fills in the tags, the chapters, the origin, and what is left out.
void describe_contents(const VideoReader& reader, const AVFrame& first, SourceInfo& info);

}  // namespace filterscope::media
