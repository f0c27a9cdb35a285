// The kinds of source behind open_source. Each function throws Error.
#pragma once

#include "media/source.hpp"

namespace filterscope::media {

// An image, a video, a pipe, or one connection to a URL.
std::unique_ptr<Source> open_clip(const SourceRequest& request, const std::stop_token& stop);

std::unique_ptr<Source> open_folder(const std::string& path, const std::stop_token& stop);

// A URL. A live stream is connected to again whenever it breaks off.
std::unique_ptr<Source> open_url(const SourceRequest& request, const std::stop_token& stop);

// `camera` or /dev/videoN.
std::unique_ptr<Source> open_camera(const SourceRequest& request);

// Live sources count time in this unit, at the true speed and on through any break.
inline constexpr Rational kLiveTick{1, 90000};

inline std::int64_t in_live_ticks(Clock::duration time) {
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, kLiveTick.denominator>>;
  return std::chrono::round<Ticks>(std::chrono::round<std::chrono::microseconds>(time)).count();
}

// Between attempts to get a live source back.
inline constexpr std::chrono::milliseconds kRetryPause{500};

}  // namespace filterscope::media
