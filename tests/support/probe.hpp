// What ffprobe and ffmpeg find in a file that was written.
#pragma once

#include <string>
#include <vector>

#include "core/image.hpp"

namespace filterscope::test {

// The seconds at which the video's frames are shown. Throws if the file does not play.
std::vector<double> frame_times(const std::string& path);

// The frames, end to end, as bytes of R, G, B and A.
std::string decoded_rgba(const std::string& path);

// The first frame. Throws unless the frames can be of this size.
Image decoded_picture(const std::string& path, Size size);

// The values that ffprobe gives for entries such as "stream=width,height", joined by spaces.
std::string probed(const std::string& path, const std::string& entries);

}  // namespace filterscope::test
