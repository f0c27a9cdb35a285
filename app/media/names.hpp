// What the names of sources and targets say.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace filterscope::media {

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

bool is_image_name(const std::filesystem::path& path);
bool is_video_name(const std::filesystem::path& path);

// SCHEME://...
bool is_url(std::string_view name);

// /dev/videoN, or a link to one.
bool is_video_device(const std::string& name);

// The URL without its user and password, for messages.
std::string without_credentials(std::string url);

// Orders runs of digits by their value and letters without regard to case: 2.png before 10.png.
bool naturally_before(std::string_view a, std::string_view b);

}  // namespace filterscope::media
