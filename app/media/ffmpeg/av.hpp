// FFmpeg's headers, owners for its handles, and its errors.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include "core/frame.hpp"

namespace filterscope::media {

template <auto free>
struct FreeWith {
  void operator()(auto* handle) const { free(&handle); }
};

using OwnedBuffer = std::unique_ptr<AVBufferRef, FreeWith<av_buffer_unref>>;
using OwnedCodec = std::unique_ptr<AVCodecContext, FreeWith<avcodec_free_context>>;
using OwnedFrame = std::unique_ptr<AVFrame, FreeWith<av_frame_free>>;
using OwnedPacket = std::unique_ptr<AVPacket, FreeWith<av_packet_free>>;
using OwnedParameters = std::unique_ptr<AVCodecParameters, FreeWith<avcodec_parameters_free>>;

template <typename Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

OwnedFrame make_frame();
OwnedPacket make_packet();
// The frame itself, unless it is in the GPU's memory.
OwnedFrame on_host(OwnedFrame frame);
OwnedPacket share(const AVPacket& packet);

std::string error_text(int status);

// Returns `status` unless it is negative, and then throws Error: "cannot `action`: the reason".
int check_av(int status, std::string_view action);

// Keeps FFmpeg's log off the terminal, since we report failures ourselves. Call it before FFmpeg.
void silence_ffmpeg();

// Throws Error if FFmpeg has turned a picture down for its size, on this thread and since the last
// call. Its status codes do not tell that from damage.
void check_refused_size();

// Whether FFmpeg has met a JPEG with no end, on this thread and since the last call. It decodes
// what there is, and reports success.
bool met_cut_jpeg();
// The same for a segment of a playlist that would not open. It goes on with the next.
bool missed_segment();

// Keeps the first error that FFmpeg logs on this thread while it lives, which says more than a
// status code does. There may be only one on a thread.
class LoggedError {
 public:
  LoggedError();
  LoggedError(const LoggedError&) = delete;
  LoggedError& operator=(const LoggedError&) = delete;
  ~LoggedError();

  // Empty if there was none.
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// Empty if there is none.
std::string tag_in(const AVDictionary* tags, const char* key);

class Options {
 public:
  Options() = default;
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(&entries_); }

  void set(const char* key, const char* value);  // Null removes it.
  void set(const char* key, std::int64_t value);
  AVDictionary** address() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

inline AVRational to_av(Rational r) {
  return {r.numerator, r.denominator};
}

inline Rational from_av(AVRational r) {
  return {r.num, r.den};
}

inline std::span<AVStream* const> streams_of(const AVFormatContext& container) {
  return {container.streams, container.nb_streams};
}

inline Size size_of(const AVFrame& frame) {
  return {frame.width, frame.height};
}

inline AVPixelFormat format_of(const AVFrame& frame) {
  return static_cast<AVPixelFormat>(frame.format);
}

// How the samples are laid out, also where the frame is on the GPU.
const AVPixFmtDescriptor& pixel_of(const AVFrame& frame);

inline bool is_yuv(const AVPixFmtDescriptor& pixel) {
  return (pixel.flags & AV_PIX_FMT_FLAG_RGB) == 0 && pixel.nb_components >= 3 &&
         !std::string_view(pixel.name).starts_with("xyz");
}

template <AnyPixel Pixel>
inline constexpr AVPixelFormat kRgbaFormat = kIsDeep<Pixel> ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;

// The pixels of a frame in that format.
template <AnyPixel Pixel = Rgba>
View<Pixel> pixels_of(const AVFrame& frame) {
  return {reinterpret_cast<Pixel*>(frame.data[0]), frame.width, frame.height, frame.linesize[0]};
}

// What players assume of a picture with no colour tags.
inline AVColorSpace customary_matrix(Size size) {
  return size.width >= 1280 || size.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

// One for each core, up to as many as FFmpeg makes good use of.
int most_threads();

// As many threads as can each hold a frame of this size within `pixel_budget`.
int threads_for(Size size, std::int64_t pixel_budget);

}  // namespace filterscope::media
