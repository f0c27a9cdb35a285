#include "media/camera/capture.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/limits.hpp"
#include "core/rest.hpp"

namespace filterscope::media {
namespace {

using namespace std::chrono_literals;

constexpr auto kCaptureType = V4L2_BUF_TYPE_VIDEO_CAPTURE;
constexpr std::uint32_t kCaptureBuffers = 4;
constexpr auto kFrameTimeout = 8s;

// steady_clock is CLOCK_MONOTONIC. Other stamps, such as a loopback's, may be on any clock.
Clock::time_point time_of(const v4l2_buffer& buffer) {
  const Clock::time_point now = Clock::now();
  const Clock::time_point stamp(std::chrono::seconds(buffer.timestamp.tv_sec) +
                                std::chrono::microseconds(buffer.timestamp.tv_usec));
  const bool monotonic =
      (buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
  return monotonic && stamp <= now && stamp > now - kFrameTimeout ? stamp : now;
}

void tag_colours(const v4l2_pix_format& layout, AVFrame& frame) {
  std::uint32_t encoding = layout.ycbcr_enc;
  if (encoding == V4L2_YCBCR_ENC_DEFAULT) encoding = V4L2_MAP_YCBCR_ENC_DEFAULT(layout.colorspace);
  frame.colorspace = encoding == V4L2_YCBCR_ENC_709      ? AVCOL_SPC_BT709
                     : encoding == V4L2_YCBCR_ENC_BT2020 ? AVCOL_SPC_BT2020_NCL
                                                         : AVCOL_SPC_SMPTE170M;
  const bool full = layout.quantization == V4L2_QUANTIZATION_DEFAULT
                        ? layout.colorspace == V4L2_COLORSPACE_JPEG
                        : layout.quantization == V4L2_QUANTIZATION_FULL_RANGE;
  if (full) frame.color_range = AVCOL_RANGE_JPEG;
}

}  // namespace

Capture::Capture(Device device, const CameraMode& mode) : device_(std::move(device)) {
  set_format(mode);
  set_rate(mode.fps.value_or(30));
  map_buffers();
  int type = kCaptureType;
  device_.demand(VIDIOC_STREAMON, &type);
}

Capture::~Capture() {
  int type = kCaptureType;
  device_.ask(VIDIOC_STREAMOFF, &type);  // It fails only if the camera is gone anyway.
}

Size Capture::size() const {
  return {static_cast<int>(layout_.width), static_cast<int>(layout_.height)};
}

void Capture::set_format(const CameraMode& mode) {
  v4l2_format format{.type = kCaptureType};
  format.fmt.pix = {.width = static_cast<std::uint32_t>(mode.size.width),
                    .height = static_cast<std::uint32_t>(mode.size.height),
                    .field = V4L2_FIELD_ANY};
  for (const CameraFormat* each : device_.formats()) {
    if (each->name == mode.format) format.fmt.pix.pixelformat = each->fourcc;
  }
  device_.demand(VIDIOC_S_FMT, &format);
  layout_ = format.fmt.pix;
  format_ = find_camera_format(layout_.pixelformat);
  if (format_ == nullptr) device_.fail(EINVAL);
  check_frame_size(size());
}

void Capture::set_rate(double fps) {
  const AVRational requested = av_d2q(fps, 100'000);
  v4l2_streamparm parameters{.type = kCaptureType};
  v4l2_fract& interval = parameters.parm.capture.timeperframe;
  interval = {static_cast<std::uint32_t>(requested.den), static_cast<std::uint32_t>(requested.num)};
  const bool is_reported =
      device_.ask(VIDIOC_S_PARM, &parameters) && interval.numerator > 0 && interval.denominator > 0;
  rate_ = is_reported ? Rational{static_cast<int>(interval.denominator),
                                 static_cast<int>(interval.numerator)}
                      : from_av(requested);
}

void Capture::map_buffers() {
  v4l2_requestbuffers request{
      .count = kCaptureBuffers, .type = kCaptureType, .memory = V4L2_MEMORY_MMAP};
  device_.demand(VIDIOC_REQBUFS, &request);
  std::size_t longest = 0;
  for (std::uint32_t index = 0; index < request.count; ++index) {
    v4l2_buffer buffer{.index = index, .type = kCaptureType, .memory = V4L2_MEMORY_MMAP};
    device_.demand(VIDIOC_QUERYBUF, &buffer);
    Mapping mapping = map_shared(device_.descriptor(), buffer.length, PROT_READ, buffer.m.offset);
    if (!mapping) device_.fail(errno);
    buffers_.push_back(std::move(mapping));
    longest = std::max<std::size_t>(longest, buffer.length);
    device_.demand(VIDIOC_QBUF, &buffer);
  }
  copies_.reset(allocated(av_buffer_pool_init(longest + AV_INPUT_BUFFER_PADDING_SIZE, nullptr)));
}

std::optional<v4l2_buffer> Capture::dequeue() {
  v4l2_buffer buffer{.type = kCaptureType, .memory = V4L2_MEMORY_MMAP};
  if (device_.ask(VIDIOC_DQBUF, &buffer)) return buffer;
  if (errno != EAGAIN) device_.fail(errno);
  return {};
}

v4l2_buffer Capture::await_buffer(const std::stop_token& stop) {
  const Clock::time_point deadline = Clock::now() + kFrameTimeout;
  while (Clock::now() < deadline) {
    if (stop.stop_requested()) throw Stopped();
    if (!device_.descriptor().await_input()) continue;
    if (const auto buffer = dequeue()) return *buffer;
    rest(10ms, stop);  // A failing driver reports input but has none, so avoid a busy loop.
  }
  throw Error(fmt::format("{} sends no pictures; check its cable and its source", device_.path()));
}

Capture::CapturedBuffer Capture::take(const std::stop_token& stop) {
  CapturedBuffer captured;
  v4l2_buffer buffer = await_buffer(stop);
  // An H.264 frame needs those before it.
  while (format_->codec != AV_CODEC_ID_H264 && captured.skipped < std::ssize(buffers_)) {
    const auto newer = dequeue();
    if (!newer) break;
    device_.demand(VIDIOC_QBUF, &buffer);
    buffer = *newer;
    ++captured.skipped;
  }
  captured.taken = time_of(buffer);
  const auto& mapped = buffers_.at(buffer.index);
  const std::size_t size = std::min<std::size_t>(buffer.bytesused, mapped.get_deleter().length);
  if ((buffer.flags & V4L2_BUF_FLAG_ERROR) == 0 && size > 0) {
    captured.bytes = make_packet();
    captured.bytes->buf = allocated(av_buffer_pool_get(copies_.get()));
    captured.bytes->data = captured.bytes->buf->data;
    captured.bytes->size = static_cast<int>(size);
    std::memcpy(captured.bytes->data, mapped.get(), size);
    std::memset(captured.bytes->data + size, 0, AV_INPUT_BUFFER_PADDING_SIZE);
  }
  device_.demand(VIDIOC_QBUF, &buffer);
  return captured;
}

OwnedFrame Capture::unpack(const AVPacket& bytes) const {
  OwnedFrame frame = make_frame();
  frame->width = size().width;
  frame->height = size().height;
  frame->format = format_->pixels;
  tag_colours(layout_, *frame);

  constexpr std::string_view kAction = "read the camera's format";
  check_av(av_image_fill_linesizes(frame->linesize, format_->pixels, frame->width), kAction);
  // Rows may be padded, and those of every plane in the same proportion.
  const std::int64_t tight = frame->linesize[0];
  const std::int64_t padded = std::max<std::int64_t>(layout_.bytesperline, tight);
  for (int& pitch : frame->linesize) pitch = static_cast<int>(pitch * padded / tight);
  const int needed = check_av(av_image_fill_pointers(frame->data, format_->pixels, frame->height,
                                                     bytes.data, frame->linesize),
                              kAction);
  if (needed > bytes.size) return nullptr;
  frame->buf[0] = allocated(av_buffer_ref(bytes.buf));
  return frame;
}

}  // namespace filterscope::media
