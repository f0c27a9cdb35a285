#include "media/ffmpeg/av.hpp"

extern "C" {
#include <libavutil/cpu.h>
#include <libavutil/hwcontext.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace filterscope::media {
namespace {

thread_local Size refused_size;
thread_local bool has_met_cut_jpeg = false;
thread_local bool has_missed_segment = false;
thread_local std::string* logged_error = nullptr;

void hear_log(void* /*context*/, int level, const char* format, std::va_list arguments) {
  if (logged_error != nullptr && logged_error->empty() && level <= AV_LOG_ERROR) {
    std::array<char, 256> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    *logged_error = trimmed(line.data());
    return;
  }
  has_met_cut_jpeg |= std::string_view(format).starts_with("EOI missing");
  has_missed_segment |= std::string_view(format).starts_with("Failed to open segment");
  if (!std::string_view(format).starts_with("Picture size %ux%u")) return;
  refused_size.width = static_cast<int>(va_arg(arguments, unsigned));
  refused_size.height = static_cast<int>(va_arg(arguments, unsigned));
}

}  // namespace

OwnedFrame make_frame() {
  return OwnedFrame(allocated(av_frame_alloc()));
}

OwnedPacket make_packet() {
  return OwnedPacket(allocated(av_packet_alloc()));
}

OwnedPacket share(const AVPacket& packet) {
  return OwnedPacket(allocated(av_packet_clone(&packet)));
}

std::string error_text(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  return av_make_error_string(text.data(), text.size(), status);
}

int check_av(int status, std::string_view action) {
  if (status >= 0) return status;
  const bool full = status == AVERROR(ENOSPC) || status == AVERROR(EDQUOT);
  throw Error(fmt::format("cannot {}: {}{}", action, error_text(status),
                          full ? "; the disk is full, so make room or write elsewhere" : ""));
}

void silence_ffmpeg() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, hear_log);
}

void check_refused_size() {
  const Size size = std::exchange(refused_size, {});
  if (size.width > 0 && size.height > 0) check_frame_size(size);
}

OwnedFrame on_host(OwnedFrame frame) {
  if (frame->hw_frames_ctx == nullptr) return frame;
  OwnedFrame copy = make_frame();
  check_av(av_hwframe_transfer_data(copy.get(), frame.get(), 0), "fetch a frame from the GPU");
  check_av(av_frame_copy_props(copy.get(), frame.get()), "fetch a frame from the GPU");
  return copy;
}

bool missed_segment() {
  return std::exchange(has_missed_segment, false);
}

bool met_cut_jpeg() {
  return std::exchange(has_met_cut_jpeg, false);
}

LoggedError::LoggedError() {
  logged_error = &text_;
}

LoggedError::~LoggedError() {
  logged_error = nullptr;
}

std::string tag_in(const AVDictionary* tags, const char* key) {
  const AVDictionaryEntry* const tag = av_dict_get(tags, key, nullptr, 0);
  return tag == nullptr ? "" : tag->value;
}

void Options::set(const char* key, const char* value) {
  check_av(av_dict_set(&entries_, key, value, 0), "set an option");
}

void Options::set(const char* key, std::int64_t value) {
  check_av(av_dict_set_int(&entries_, key, value, 0), "set an option");
}

const AVPixFmtDescriptor& pixel_of(const AVFrame& frame) {
  if (frame.hw_frames_ctx == nullptr) return *av_pix_fmt_desc_get(format_of(frame));
  return *av_pix_fmt_desc_get(
      reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format);
}

int most_threads() {
  return std::min(av_cpu_count(), 16);
}

int threads_for(Size size, std::int64_t pixel_budget) {
  const std::int64_t pixels = std::max<std::int64_t>(std::int64_t{size.width} * size.height, 1);
  return static_cast<int>(std::clamp<std::int64_t>(pixel_budget / pixels, 1, most_threads()));
}

}  // namespace filterscope::media
