#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "media/camera/device.hpp"
#include "media/camera/mapping.hpp"

namespace filterscope::media {

// A camera that is streaming. Its functions throw Error.
class Capture {
 public:
  struct CapturedBuffer {
    OwnedPacket bytes;  // Null if the driver marked them as damaged.
    Clock::time_point taken;
    int skipped = 0;  // Older frames that were skipped.
  };

  // `mode` is one of the device's.
  Capture(Device device, const CameraMode& mode);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  const Device& device() const { return device_; }
  // What the driver granted, which may differ from the mode.
  const CameraFormat& format() const { return *format_; }
  Size size() const;
  Rational rate() const { return rate_; }

  // The newest frame, copied out of the driver's memory. Throws Stopped after a stop.
  CapturedBuffer take(const std::stop_token& stop);
  // The picture in the bytes of a raw format; null if they are too few.
  OwnedFrame unpack(const AVPacket& bytes) const;

 private:
  void set_format(const CameraMode& mode);
  void set_rate(double fps);
  void map_buffers();
  std::optional<v4l2_buffer> dequeue();
  v4l2_buffer await_buffer(const std::stop_token& stop);

  Device device_;
  const CameraFormat* format_ = nullptr;
  v4l2_pix_format layout_{};
  Rational rate_;
  std::vector<Mapping> buffers_;
  std::unique_ptr<AVBufferPool, FreeWith<av_buffer_pool_uninit>> copies_;
};

}  // namespace filterscope::media
