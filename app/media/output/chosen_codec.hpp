// Fits an encoder that the user has chosen into a video format.
#pragma once

#include "media/output/video_format.hpp"

namespace filterscope::media {

// Throws UsageError if the format cannot hold what the encoder makes, or `quality` would be
// ignored.
void check_encoder(const EncoderChoice& choice, const VideoFormat& format,
                   std::optional<int> quality);

// The format with this encoder in place of its own, and with as many bits as that takes.
VideoFormat with_encoder(VideoFormat format, const EncoderChoice& choice);

}  // namespace filterscope::media
