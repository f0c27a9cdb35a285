#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "core/text.hpp"
#include "media/camera.hpp"

namespace filterscope {
namespace {

// The first is the best.
enum class CameraRank : std::uint8_t { colour, unopened, virtual_colour, grey, unusable };

CameraRank rank_of(const Camera& camera) {
  if (camera.gives_colour()) {
    return camera.is_loopback ? CameraRank::virtual_colour : CameraRank::colour;
  }
  if (!camera.modes.empty()) return CameraRank::grey;
  // Choosing it gives the error that tells the user how to get access.
  return camera.identity.empty() ? CameraRank::unopened : CameraRank::unusable;
}

}  // namespace

bool Camera::gives_colour() const {
  // Some infrared cameras send their grey picture as YUYV or MJPEG, and only the name tells.
  // A name such as "RGB-IR Camera: RGB Camera" has the whole device's name before the colon.
  const std::string words =
      fmt::format(" {} ", replaced(name.substr(name.find(':') + 1), "_", " "));
  const bool is_infrared =
      words.find(" IR ") != std::string::npos || words.find("Infrared") != std::string::npos;
  return !is_infrared &&
         std::ranges::any_of(modes, [](const CameraMode& mode) { return mode.format != "gray"; });
}

const Camera* choose_camera(std::span<const Camera> cameras) {
  return cameras.empty() ? nullptr : &*std::ranges::min_element(cameras, {}, rank_of);
}

}  // namespace filterscope
