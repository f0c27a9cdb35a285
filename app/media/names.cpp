#include "media/names.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "media/ffmpeg/av.hpp"

namespace filterscope::media {
namespace {

constexpr std::string_view kDigits = "0123456789";

char lower(char c) {
  return static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
}

// Text that sorts naturally: each number loses its leading zeros and is led by its length.
std::string sort_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    std::string_view number = name.substr(0, name.find_first_not_of(kDigits));
    if (number.empty()) key += lower(name.front());
    name.remove_prefix(std::max<std::size_t>(number.size(), 1));
    if (number.empty()) continue;
    while (number.starts_with('0')) number.remove_prefix(1);
    key += {'0', static_cast<char>(number.size())};
    key += number;
  }
  return key;
}

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), lower);
  return extension;
}

bool is_image_name(const std::filesystem::path& path) {
  static constexpr auto kExtensions = std::to_array<std::string_view>(
      {".avif", ".bmp", ".exr", ".gif", ".jfif", ".jp2", ".jpeg", ".jpg", ".jxl",  ".pam",
       ".pbm",  ".pgm", ".png", ".pnm", ".ppm",  ".qoi", ".tga",  ".tif", ".tiff", ".webp"});
  return std::ranges::find(kExtensions, extension_of(path)) != kExtensions.end();
}

bool is_video_name(const std::filesystem::path& path) {
  const AVOutputFormat* const format = av_guess_format(nullptr, path.c_str(), nullptr);
  return format != nullptr && format->video_codec != AV_CODEC_ID_NONE && !is_image_name(path);
}

bool is_url(std::string_view name) {
  const std::size_t end = name.find("://");
  return end != std::string_view::npos && end > 0 &&
         std::ranges::all_of(name.substr(0, end),
                             [](unsigned char c) { return std::isalnum(c) != 0; });
}

bool is_video_device(const std::string& name) {
  std::error_code unresolved;
  const std::string path = std::filesystem::weakly_canonical(name, unresolved);
  constexpr std::string_view kPrefix = "/dev/video";
  return path.starts_with(kPrefix) &&
         path.find_first_not_of(kDigits, kPrefix.size()) == std::string::npos;
}

std::string without_credentials(std::string url) {
  const std::size_t host = url.find("://") + 3;
  const std::size_t at = url.rfind('@', url.find('/', host));
  if (at != std::string::npos && at >= host) url.erase(host, at + 1 - host);
  return url;
}

bool naturally_before(std::string_view a, std::string_view b) {
  return std::pair(sort_key(a), a) < std::pair(sort_key(b), b);
}

}  // namespace filterscope::media
