#include "media/source.hpp"

#include <filesystem>

#include "media/demo/demo.hpp"
#include "media/input/sources.hpp"
#include "media/names.hpp"

namespace filterscope {

Size SourceFrame::size() const {
  if (const auto* yuv = std::get_if<YuvPlanes>(&planes)) return yuv->size;
  return format.visit(
      [&]<typename Pixel>(Pixel) { return std::get<PixelPlane<Pixel>>(planes).pixels.size(); });
}

Alpha SourceFrame::alpha() const {
  if (std::holds_alternative<YuvPlanes>(planes)) return Alpha::opaque;
  return format.visit(
      [&]<typename Pixel>(Pixel) { return std::get<PixelPlane<Pixel>>(planes).alpha; });
}

bool is_camera(const SourceRequest& request) {
  const std::string& name = request.name;
  std::error_code absent;
  const bool is_unplugged = name.starts_with("/dev/v") && !std::filesystem::exists(name, absent);
  return name == "camera" || is_unplugged || media::is_video_device(name);
}

std::unique_ptr<Source> open_source(const SourceRequest& request, const std::stop_token& stop) {
  const std::string& name = request.name;
  if (name == "demo") return make_demo_source();
  if (media::is_url(name)) return media::open_url(request, stop);
  if (is_camera(request)) return media::open_camera(request);
  std::error_code unreadable;
  if (name != "-" && std::filesystem::is_directory(name, unreadable)) {
    return media::open_folder(name, stop);
  }
  return media::open_clip(request, stop);
}

}  // namespace filterscope
