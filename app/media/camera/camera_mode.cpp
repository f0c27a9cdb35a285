#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <tuple>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "media/camera.hpp"

namespace filterscope {
namespace {

constexpr double kFastestRate = 1000;

template <typename Number>
bool take_number(std::string_view& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc{};
}

bool take(std::string_view& text, char expected) {
  if (!text.starts_with(expected)) return false;
  text.remove_prefix(1);
  return true;
}

std::optional<CameraMode> parse(std::string_view text) {
  const auto take_side = [&](int& side) {
    return take_number(text, side) && side >= 1 && side <= kMaxFrameSide;
  };
  CameraMode mode;
  if (!take_side(mode.size.width) || !take(text, 'x') || !take_side(mode.size.height)) return {};
  if (take(text, '@')) {
    double fps = 0;
    if (!take_number(text, fps) || !(fps > 0 && fps <= kFastestRate)) return {};
    mode.fps = fps;
  }
  if (text.empty()) return mode;
  if (!take(text, ':') || text.empty()) return {};
  mode.format = text;
  return mode;
}

// 30 stands for 29.97 too.
bool matches_mode(const CameraMode& mode, const CameraMode& wanted) {
  return mode.size == wanted.size && (wanted.format.empty() || mode.format == wanted.format) &&
         (!wanted.fps || !mode.fps || std::abs(*mode.fps / *wanted.fps - 1) < 0.005);
}

// Larger is better.
auto mode_score(const CameraMode& mode, const std::optional<CameraMode>& wanted) {
  const double fps = mode.fps.value_or(30);
  const int pixels = mode.size.width * mode.size.height;
  const int size_score = pixels <= 1920 * 1080 ? pixels : -pixels;
  const double requested_fps = wanted ? wanted->fps.value_or(30) : 30;
  const bool in_colour = mode.format != "gray";
  const bool unconverted = mode.format == "yuyv" || mode.format == "nv12";
  return std::tuple(in_colour, std::min(std::round(fps), 30.0), size_score,
                    -std::abs(fps - requested_fps), unconverted, mode.format != "h264");
}

}  // namespace

CameraMode parse_camera_mode(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (const auto mode = parse(lower)) return *mode;
  throw UsageError(fmt::format(
      "'{}' is not a camera mode; write WxH[@FPS][:FORMAT], as in 1280x720@30:mjpeg", text));
}

std::string to_text(const CameraMode& mode) {
  std::string text = fmt::format("{}x{}", mode.size.width, mode.size.height);
  if (mode.fps) text += fmt::format("@{:.5g}", *mode.fps);
  if (!mode.format.empty()) text += ":" + mode.format;
  return text;
}

std::optional<CameraMode> choose_camera_mode(std::span<const CameraMode> modes,
                                             const std::optional<CameraMode>& wanted) {
  std::optional<CameraMode> best;
  for (const CameraMode& mode : modes) {
    if (wanted && !matches_mode(mode, *wanted)) continue;
    if (!best || mode_score(mode, wanted) > mode_score(*best, wanted)) best = mode;
  }
  return best;
}

}  // namespace filterscope
