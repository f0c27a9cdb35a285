// The kinds of sink behind open_sink. Each function throws UsageError or Error.
#pragma once

#include "media/output/target_name.hpp"
#include "media/output/video_format.hpp"
#include "media/sink.hpp"

namespace filterscope::media {

inline constexpr int kUsualQuality = 75;

// An empty `path` is standard output.
std::unique_ptr<Sink> open_video(const SinkRequest& request, const std::filesystem::path& path,
                                 const VideoFormat& format);

// `extension` is in lower case.
bool is_image_format(std::string_view extension);
std::unique_ptr<Sink> open_images(const SinkRequest& request, const TargetName& name);

// `camera` or /dev/videoN.
std::unique_ptr<Sink> open_camera_sink(const SinkRequest& request);

}  // namespace filterscope::media
