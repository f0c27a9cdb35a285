#pragma once

#include <optional>

#include "core/orientation.hpp"
#include "media/input/demuxer.hpp"

namespace filterscope::media {

// `number` is from 1 to 8; any other leaves the picture as it is.
Orientation orientation_from_exif(long number);
Orientation orientation_of(const Demuxer& demuxer);
// Where a frame has one, it stands in for its stream's.
std::optional<Orientation> orientation_of(const AVFrame& frame);

}  // namespace filterscope::media
