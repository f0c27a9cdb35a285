// A seek counts the damaged frames that it passes over, and an export does not. So that the window
// shows each frame with the boxes that an export gives it, frames are numbered by their times, as
// the clip's scan recorded them.
#pragma once

#include "engine/reading/uploader.hpp"

namespace filterscope {

// Gives the frame the number that the scan did, if the scan has met it. `scanned` may be null.
void renumber(FrameTime& time, const ClipTracks* scanned);

// read_past_errors(), after a seek if `index` is given. Both go by the scan's numbers.
std::variant<SourceFrame, SourceEnd> read_numbered(
    Source& source, std::optional<std::int64_t> index, const ClipTracks* scanned,
    const std::stop_token& stop, const std::function<void(const ReadError&)>& on_error);

}  // namespace filterscope
